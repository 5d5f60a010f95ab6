package train

import (
	"cmp"
	"runtime"
	"slices"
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
	share  int
	plots  []plot       // one for each thread
	helped atomic.Int64 // how many helpers have started
	left   atomic.Int64 // and how many threads have not finished
	busy   atomic.Int64 // nanoseconds
	wait   sync.WaitGroup
	mutex  sync.Mutex
	err    error
	helper func() // made once, so that starting it allocates nothing
}

// A plot is the matches that one thread begins with. They are the same at every step, and so are in its core's cache.
type plot struct {
	next atomic.Int64
	end  int
	_    [48]byte // fills a cache line
}

// run calls job for ranges that cover 0 to count, and returns one of its errors.
func (w *workers) run(count int, job func(from, to int) error) error {
	w.runs++
	if count == 1 || w.limit == 1 || w.work < 2*workPerThread && w.runs%timedEvery != 1 {
		return job(0, count)
	}
	threads := max(1, min(cmp.Or(w.limit, runtime.GOMAXPROCS(0)), count, int(w.work/workPerThread)))
	if w.helper == nil {
		w.helper = func() { w.takeShares(int(w.helped.Add(1))) }
	}
	w.job = job
	w.divide(count, threads)
	w.err = nil
	w.helped.Store(0)
	w.left.Store(int64(threads))
	w.wait.Add(threads)
	for range threads - 1 {
		go w.helper()
	}
	w.takeShares(0)
	w.await()
	w.work = time.Duration(w.busy.Swap(0))
	return w.err
}

func (w *workers) divide(count, threads int) {
	w.share = count
	if threads > 1 {
		w.share = max(1, count/(threads*sharesPerThread))
	}
	w.plots = slices.Grow(w.plots[:0], threads)[:threads]
	for i := range w.plots {
		w.plots[i].next.Store(int64(i * count / threads))
		w.plots[i].end = (i + 1) * count / threads
	}
}

// await spins at first, since the helpers are in their last shares, and to sleep would take longer than those.
func (w *workers) await() {
	for start := time.Now(); w.left.Load() > 0 && time.Since(start) < workPerThread; {
	}
	w.wait.Wait()
}

func (w *workers) takeShares(thread int) {
	defer w.wait.Done()
	defer w.left.Add(-1)
	start := time.Now()
	err := w.takeUntilDone(thread)
	w.busy.Add(int64(time.Since(start)))
	if err != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.err = err
	}
}

// takeUntilDone does a thread's own plot, and then helps with the others.
func (w *workers) takeUntilDone(thread int) (err error) {
	defer panics.Catch(&err) // nobody above a helper can
	for i := range w.plots {
		p := &w.plots[(thread+i)%len(w.plots)]
		for err == nil {
			from := int(p.next.Add(int64(w.share))) - w.share
			if from >= p.end {
				break
			}
			err = w.job(from, min(from+w.share, p.end))
		}
	}
	return err
}
