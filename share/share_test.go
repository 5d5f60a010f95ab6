package share

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

var hog, other = From("192.0.2.1:1"), From("192.0.2.2:1")

// fill takes ones until it is refused.
func fill(take func() error) (count int, refusal *Refusal) {
	for ; ; count++ {
		if refusal, refused := errors.AsType[*Refusal](take()); refused {
			return count, refusal
		}
	}
}

func TestPastATenthOnlyWhileHalfIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := Limit{Name: "things", What: "things", Total: 100}
		pool := NewRegistry(nil).Pool(limit)
		rate := NewRegistry(nil).Rate(limit, time.Minute)
		for name, take := range map[string]func(Client) error{
			"pool": func(c Client) error { _, err := pool.Take(c, 1); return err },
			"rate": func(c Client) error { return rate.Take(c, 1) },
		} {
			keys := 0
			for _, c := range []struct {
				who   func() Client
				want  int
				scope Scope
			}{
				{func() Client { keys++; return hog.As(fmt.Sprint(keys)) }, 50, Address},
				{func() Client { return other }, 10, Address},
				{func() Client { return From("127.0.0.1:1").As("ann") }, 10, Player},
				{func() Client { return From("[::1]:1") }, 30, Total},
			} {
				got, refusal := fill(func() error { return take(c.who()) })
				if got != c.want || refusal.Scope != c.scope {
					t.Errorf("%s: %v got %d, then %v", name, c.who(), got, refusal)
				}
			}
		}
	})
}

func TestAnIPv6NetworkIsOneAddress(t *testing.T) {
	if From("[2001:db8::1]:1") != From("[2001:db8::2]:2") || From("[::ffff:192.0.2.1]:1") != hog {
		t.Error("one subscriber counts as two")
	}
}

func TestAReservedSeatIsReachedThroughAFullPool(t *testing.T) {
	registry := NewRegistry(nil)
	pool := registry.Pool(Limit{Total: 1, ForSeats: true})
	ann := other.As("ann")
	first := pool.Force(hog, 1)
	seat := registry.Reserve(ann)
	if _, err := pool.Take(other.As("bob"), 1); err == nil {
		t.Error("a neighbour used the reservation")
	}
	if got, _ := fill(func() error { _, err := pool.Take(ann, 1); return err }); got != holdsPerSeat {
		t.Errorf("the seat's player got %d", got)
	}
	if hold, _ := pool.Take(other, 1); !hold.Overdrawn() {
		t.Error("the seat's address was refused")
	}
	seat.SetWaiting(false)
	if _, err := pool.Take(other, 1); err == nil {
		t.Error("a seat that is taken still admits")
	}
	seat.Release()
	first.Release()
	first.Release()
	if pool.Used() != 3 || len(registry.reserved) != 0 {
		t.Errorf("%d used, and reserved: %v", pool.Used(), registry.reserved)
	}
}

func TestARateComesBackAndDebtIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rate := NewRegistry(nil).Rate(Limit{What: "things", Address: 10}, 30*time.Second)
		_, refusal := fill(func() error { return rate.Take(hog, 1) })
		if want := "your address has had its share of things: try again in 3 s"; refusal.Error() != want {
			t.Error(refusal)
		}
		start := time.Now()
		rate.Pace(hog, 5, nil)
		if waited := time.Since(start); waited != 15*time.Second || rate.Check(hog) != nil {
			t.Errorf("waited %v", waited)
		}
	})
}

func TestOneAddressDoesNotFillTheLineForCPU(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cpu := NewRegistry(nil).CPU("work", "work", 0.5)
		for range 500 {
			go func() { _ = cpu.Do(t.Context(), hog, func() { time.Sleep(time.Second) }) }()
		}
		synctest.Wait()
		start := time.Now()
		if err := cpu.Do(t.Context(), Client{}, func() {}); err != nil || time.Since(start) > time.Second {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
		time.Sleep(time.Minute)
	})
}
