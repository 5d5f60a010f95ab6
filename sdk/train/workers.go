package train

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arenad/arenad/internal/failure/panics"
)

const (
	// workPerThread is the least that repays waking a thread.
	workPerThread = 50 * time.Microsecond
	// timedEvery keeps the clock's cost out of the smallest batches.
	timedEvery = 16
	// sharesPerThread lets a thread that wakes late, or draws slow matches, do less.
	sharesPerThread = 8
)

// workers share a batch's matches among threads, when there is enough work. Matches share nothing, so the
// results are the same for any number.
type workers struct {
	limit int           // of threads; 0 for GOMAXPROCS
	work  time.Duration // in one run, as last measured
	runs  int

	job    func(from, to int) error
	count  int
	share  int
	next   atomic.Int64
	busy   atomic.Int64 // nanoseconds
	wait   sync.WaitGroup
	mutex  sync.Mutex
	err    error
	helper func() // made once, so that starting it allocates nothing
}

// run calls job for ranges that cover 0 to count, and returns one of its errors.
func (w *workers) run(count int, job func(from, to int) error) error {
	w.runs++
	if count == 1 || w.limit == 1 || w.work < 2*workPerThread && w.runs%timedEvery != 1 {
		return job(0, count)
	}
	threads := max(1, min(cmp.Or(w.limit, runtime.GOMAXPROCS(0)), count, int(w.work/workPerThread)))
	if w.helper == nil {
		w.helper = w.takeShares
	}
	w.job = job
	w.count = count
	w.share = count
	if threads > 1 {
		w.share = max(1, count/(threads*sharesPerThread))
	}
	w.err = nil
	w.next.Store(0)
	w.wait.Add(threads)
	for range threads - 1 {
		go w.helper()
	}
	w.takeShares()
	w.wait.Wait()
	w.work = time.Duration(w.busy.Swap(0))
	return w.err
}

func (w *workers) takeShares() {
	defer w.wait.Done()
	start := time.Now()
	err := w.takeUntilDone()
	w.busy.Add(int64(time.Since(start)))
	if err != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.err = err
	}
}

func (w *workers) takeUntilDone() (err error) {
	defer panics.Catch(&err) // nobody above a helper can
	for err == nil {
		from := int(w.next.Add(int64(w.share))) - w.share
		if from >= w.count {
			break
		}
		err = w.job(from, min(from+w.share, w.count))
	}
	return err
}
