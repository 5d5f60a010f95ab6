package main

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const loungeOpen = `#lounge[data-state="open"]`

// claim takes a handle with two clicks, as an impatient person does.
func (b tab) claim(site, handle string) tab {
	b.t.Helper()
	b.open(site + "/account").click("#handle").press(handle)
	b.value(
		`(button => { button.click(); setTimeout(() => button.click(), 80) })(document.querySelector("form button"))`)
	return b.shows("#recovery", "/login?code=")
}

// another opens a second tab of the same browser.
func (b tab) another() tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	must(0, chromedp.Do(ctx))
	return tab{b.t, ctx}
}

func (b tab) leave() tab { return b.click("#leave").click(`[value="leave"]`) }

func TestAPersonIsOnePlayerOnAnyNumberOfPages(t *testing.T) {
	t.Parallel()
	ann := newTab(t)
	bob := newTab(t)
	d := serve(t)
	ann.claim(d.url(""), "Ann").enterLounge(d, "")
	bob.enterLounge(d, "")
	spare := ann.another().enterLounge(d, "").shows("#roster", "GUEST")
	bob.shows("#roster", "Ann").until(`document.querySelectorAll("#roster li").length == 1`)
	spare.until(`document.querySelectorAll("#roster li").length == 1`)

	bob.click(`[aria-label="Challenge Ann"]`)
	ann.shows("#challenge", "challenges you")
	spare.shows("#challenge", "challenges you").click(`[data-send="acceptChallenge"]`).draws()
	ann.until(`!document.querySelector("#challenge").open`)
	address := spare.value("location.href")

	// Back gives the lounge with the way back, and Forward the seat.
	spare.value("history.back()")
	spare.shows(loungeOpen, "").shows("#seats", "match is still on").value("history.forward()")
	spare.shows("#leave", "Leave").draws().click(`header [href="/ladder"]`).click("#seats a").draws()
	if page := string(first(fetch(address))); !strings.Contains(page, "Live: ") {
		t.Errorf("a friend who opens the address gets\n%s", page)
	}

	bob.leave().shows("#result", "You left").click("#again").shows("dialog", "Waiting for Ann")
	spare.shows("#result", "You win")
	// Ann's first page has the challenge by now. Her second takes it by asking for the same.
	spare.click("#again").shows("#leave", "Leave").draws()
	bob.shows("#leave", "Leave").draws()

	spare.open(d.url("/account")).shows(".refusal", "only way back").click(`[name="everywhere"]`)
	ann.shows("#lounge", "signed out")
}

func first[T, U any](value T, _ U) T { return value }

func TestAPersonOnABadLinkLosesNeitherWordsNorSeat(t *testing.T) {
	t.Parallel()
	ann := newTab(t)
	d := serve(t)
	link := newBadLink(t, d.address("http"))
	link.delay.Store(int64(100 * time.Millisecond))
	ann.claim(link.url(""), "Ann")
	link.delay.Store(0)
	ann.open(link.url("/lounge?game=crewrift")).shows(loungeOpen, "")

	const words = "I’m here — café 👍"
	link.silent.Store(true)
	ann.value(`document.querySelector("#say input").value = "` + words + `"`)
	ann.click("#say button").shows("#connection", "Reconnecting").shows("#chat", "not sent yet")
	link.mend()
	ann.until(`document.querySelector("#chat").textContent == "Ann` + words + `"`)
	holds(t, d.get("/api/chat"), "messages.#", "1", "messages.0.message", `"`+words+`"`)

	ann.click(`[data-game="crewrift"] [data-challenge="house:easy"]`).draws()
	link.silent.Store(true)
	ann.shows(".stage-note", "Reconnecting").leave().shows(".stage-note", "to leave")
	link.mend()
	ann.shows("#result", "You left").shows("#result", "Every player left")
}

func TestAStoppedServerIsSaidToHaveVoidedTheMatch(t *testing.T) {
	t.Parallel()
	guest := newTab(t)
	d := serve(t, "--drain-timeout=0s")
	guest.enterLounge(d, "?game=botstrikes")
	guest.value(`HTMLCanvasElement.prototype.getContext = ((get) => function (kind) {
		return kind == "webgl2" ? null : get.apply(this, arguments) })(HTMLCanvasElement.prototype.getContext)`)
	guest.click(`[data-game="botstrikes"] [data-queue="all"]`).shows("#notice", "needs WebGL 2")

	guest.enterLounge(d, "?game=sshfighter").click(`[data-challenge="house:easy"]`).draws()
	d.stop(syscall.SIGTERM)
	guest.until(`/void/i.test(document.querySelector("#ending[open]").textContent)`)
}

func TestAFormThatIsSentTwiceDoesTheSameThing(t *testing.T) {
	t.Parallel()
	d := serve(t)
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	nonce := func(letter string) string { return strings.Repeat(letter, 26) }
	twice := func(path, session string, form url.Values) (cookie, code string) {
		t.Helper()
		var answers [2][2]string
		for i := range answers {
			request := must(http.NewRequest(http.MethodPost, d.url(path), strings.NewReader(form.Encode())))
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			request.AddCookie(&http.Cookie{Name: "arenad_session", Value: session})
			response := must(client.Do(request))
			var page transcript
			must(0, response.Write(&page))
			for j, pattern := range []string{`arenad_session=(\w+)`, `code=(\w+)`} {
				if found := regexp.MustCompile(pattern).FindStringSubmatch(page.String()); found != nil {
					answers[i][j] = found[1]
				}
			}
		}
		if answers[0] != answers[1] || answers[0] == [2]string{} {
			t.Fatalf("%s answered %v", path, answers)
		}
		return answers[0][0], answers[0][1]
	}
	session, old := twice("/account/claim", "", url.Values{"handle": {"Ann"}, "nonce": {nonce("A")}})
	_, recovery := twice("/account/recovery", session, url.Values{"nonce": {nonce("B")}})
	for code, want := range map[string]int{old: http.StatusNotFound, recovery: http.StatusOK} {
		if _, status := fetch(d.url("/login?code=" + code)); status != want {
			t.Errorf("a link gives %d, not %d", status, want)
		}
	}
	printed, _ := run(newUser(t, "bob").ssh(d, "login"))
	link := regexp.MustCompile(`code=(\w+)`).FindStringSubmatch(printed)[1]
	twice("/login", "", url.Values{"code": {link}, "nonce": {nonce("C")}})
	again := must(client.PostForm(d.url("/login"), url.Values{"code": {link}}))
	if again.StatusCode != http.StatusNotFound {
		t.Errorf("a spent link gives another browser %s", again.Status)
	}
}

func TestAClosedArenaAndAWrongAddressLeadSomewhere(t *testing.T) {
	t.Parallel()
	d := serve(t, "--join-code=sesame")
	for path, want := range map[string]string{
		"/": "Sign in to take a seat", "/lounge": "closed to guests", "/nowhere": "There is no such page",
		"/play?pass=ABCDEF": "link is incomplete", "/api/nowhere": `"error"`,
	} {
		request := must(http.NewRequest(http.MethodGet, d.url(path), nil))
		request.Header.Set("Accept", "text/html")
		if page, _ := fetchRequest(request); !strings.Contains(string(page), want) {
			t.Errorf("%s has no %q:\n%s", path, want, page)
		}
	}
}
