package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

// tab is a real Chromium with a profile of its own. An error in its console fails the test, unless it is the network's.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// Browsers draw in software. Too many at once leave a game's clock no CPU, and its test fails.
var (
	browserTurns = make(chan struct{}, 2)
	browsing     sync.Map // the tests that have a turn
)

func awaitBrowserTurn(t testing.TB) {
	if _, has := browsing.LoadOrStore(t, true); has {
		return
	}
	browserTurns <- struct{}{}
	t.Cleanup(func() { <-browserTurns })
}

func newTab(t testing.TB, flags ...chromedp.ExecAllocatorOption) tab {
	t.Helper()
	if testing.Short() {
		t.Skip("drives a browser")
	}
	awaitBrowserTurn(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.WindowSize(1000, 800),
		chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), append(options, flags...)...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := tab{t, ctx}
	messages := chromedp.Console(ctx)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err != nil {
				return
			}
			cutOff := strings.Contains(message.Text, "net::ERR_") ||
				strings.HasPrefix(message.Text, "WebSocket connection")
			if t.Context().Err() == nil && !cutOff &&
				(message.Type == "error" || message.Type == chromedp.ConsoleException) {
				t.Errorf("the console shows %s at %s:%d", message.Text, message.URL, message.Line+1)
			}
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the page shows:\n%s", b.value("location + '\\n' + document.body.innerText"))
		}
		closeTab()
		stopBrowser()
		<-drained
	})
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) tab {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
	return b
}

func (b tab) open(url string) tab {
	b.t.Helper()
	return b.do(chromedp.Navigate(url))
}

// value is a JavaScript expression as text. It is empty if that fails, as it does while a page loads.
func (b tab) value(expression string) string {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)",
		chromedp.EvalAwaitPromise))
	return text
}

// until waits for a JavaScript expression to be true.
func (b tab) until(format string, args ...any) tab {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	// The page does most of the waiting, since asking it is not cheap.
	waiting := `(async () => {
		for (let tries = 0; tries < 20; tries++) {
			try { if (` + expression + `) return true; } catch {}
			await new Promise((resolve) => setTimeout(resolve, 50));
		}
	})()`
	eventually(b.t, expression, func() bool { return b.value(waiting) == "true" })
	return b
}

// shows waits for a visible element that holds some text.
func (b tab) shows(selector, text string) tab {
	b.t.Helper()
	return b.until(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))`,
		selector, text)
}

// draws waits for a picture of many colours on the stage.
func (b tab) draws() tab {
	b.t.Helper()
	return b.until(`(c => new Set(new Uint32Array(c.getContext("2d").getImageData(0, 0, c.width, ` +
		`c.height).data.buffer)).size > 8)(document.querySelector("#stage canvas"))`)
}

// middle waits for a visible element, scrolls to it and says where it is.
func (b tab) middle(selector string) (x, y float64) {
	b.t.Helper()
	b.shows(selector, "")
	element := fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.checkVisibility())`, selector)
	b.value(element + `.scrollIntoView({block: "nearest"})`)
	number := func(expression string) float64 {
		return must(strconv.ParseFloat(b.value(fmt.Sprintf("(r => %s)(%s.getBoundingClientRect())",
			expression, element)), 64))
	}
	return number("r.x + r.width / 2"), number("r.y + r.height / 2")
}

func (b tab) click(selector string) tab {
	b.t.Helper()
	return b.do(chromedp.MouseClickXY(b.middle(selector)))
}

func (b tab) tap(selector string) tab {
	b.t.Helper()
	x, y := b.middle(selector)
	must(chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}},
	}))
	must(chromedp.Call(b.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: "touchEnd", TouchPoints: []*input.TouchPoint{},
	}))
	return b
}

func (b tab) press(keys string) tab {
	b.t.Helper()
	return b.do(chromedp.KeyEvent(keys))
}

// choose sets a field as a person would.
func (b tab) choose(selector, value string) tab {
	b.t.Helper()
	return b.until(`(e => (e.value = %q, ["input", "change"].map((type) => e.dispatchEvent(new `+
		`Event(type)))))(document.querySelector(%q))`, value, selector)
}
