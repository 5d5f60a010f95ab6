// Package quota limits how often each of many callers may do something.
package quota

import (
	"maps"
	"sync"
	"time"

	"github.com/arenad/arenad/chat"
)

// maxKeys bounds a table. A full one refuses strangers, since forgetting anybody would reset them.
const maxKeys = 200_000

// Table holds an allowance for each key. It is safe for concurrent use.
type Table[K comparable] struct {
	limit  chat.Limit[time.Duration]
	opened time.Time

	mu      sync.Mutex
	full    map[K]time.Duration // when each allowance is whole again
	sweptAt time.Duration
}

// New allows each key burst uses at once, and one more for each interval that passes.
func New[K comparable](burst int, every time.Duration) *Table[K] {
	return &Table[K]{limit: chat.Limit[time.Duration]{Burst: burst, Every: every}, opened: time.Now(), full: map[K]time.Duration{}}
}

// Take spends one use and returns 0, or spends nothing and returns how long to wait.
func (t *Table[K]) Take(key K) (wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Since(t.opened)
	if now-t.sweptAt > time.Minute {
		t.sweptAt = now
		maps.DeleteFunc(t.full, func(_ K, full time.Duration) bool { return full <= now })
	}
	full, known := t.full[key]
	if !known && len(t.full) >= maxKeys {
		return time.Minute
	}
	wait = t.limit.Take(&full, now)
	t.full[key] = full
	return wait
}

// Seconds rounds a wait up, for telling a client.
func Seconds(wait time.Duration) int { return int((wait + time.Second - 1) / time.Second) }

// Charge spends further uses after the fact, even beyond the allowance.
func (t *Table[K]) Charge(key K, uses int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.full[key] = max(t.full[key], time.Since(t.opened)) + time.Duration(uses)*t.limit.Every
}
