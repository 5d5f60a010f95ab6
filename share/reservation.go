package share

// holdsPerSeat is how far past a pool's limits each reserved seat lets its player go. Reaching one may
// take two connections: one to ask for it, and one to play.
const holdsPerSeat = 2

// reservations counts the seats of one account.
type reservations struct{ seats, waiting int64 }

// Reservation is a seat in a match. While it waits for its player, pools that are ForSeats admit that
// player, or its address where no player is known yet. It is for one goroutine at a time.
type Reservation struct {
	registry *Registry
	client   Client
	counted  reservations
}

// Reserve notes a seat that waits for a client, until Release.
func (r *Registry) Reserve(client Client) *Reservation {
	seat := &Reservation{registry: r, client: client}
	seat.SetWaiting(true)
	return seat
}

// SetWaiting says whether the seat is without a connection. After Release it does nothing.
func (s *Reservation) SetWaiting(waiting bool) {
	if waiting {
		s.count(reservations{seats: 1, waiting: 1})
	} else {
		s.count(reservations{seats: 1})
	}
}

// Release ends the reservation. Releasing twice does nothing.
func (s *Reservation) Release() {
	s.count(reservations{})
	s.registry = nil
}

func (s *Reservation) count(now reservations) {
	r := s.registry
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range s.client.accounts() {
		sum := r.reserved[a.key]
		sum.seats += now.seats - s.counted.seats
		sum.waiting += now.waiting - s.counted.waiting
		if a.exists() && sum.seats > 0 {
			r.reserved[a.key] = sum
		} else {
			delete(r.reserved, a.key)
		}
	}
	s.counted = now
}

// seatOwner is the account whose reservations count for a client.
func (c Client) seatOwner() Client {
	if c.Player != "" {
		return Client{Player: c.Player}
	}
	return c
}

// overdraft is how many holds an account may have past the limits of one pool.
func (r *Registry) overdraft(owner Client) int64 {
	if r == nil {
		return 0
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if sum := r.reserved[owner]; sum.waiting > 0 {
		return holdsPerSeat * sum.seats
	}
	return 0
}
