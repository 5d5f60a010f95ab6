package main

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

func TestNoSecretIsLogged(t *testing.T) {
	t.Parallel()
	const code = "open-sesame"
	d := serveCrewrift(t, "--log-level=debug")
	closed := serve(t, "--log-level=debug", "--join-code", code)
	says(t, newUser(t, "guesser").ssh(closed, "join", code+"x"), false, "not the join code")
	says(t, newUser(t, "invited").ssh(closed, "join", code), true, "registered")
	must(http.PostForm("http://"+closed.address("http")+"/account/claim",
		url.Values{"handle": {"visitor"}, "code": {code}})).Body.Close()

	owner := newUser(t, "owner")
	key := owner.apiKey(d)
	link, _ := run(newUser(t, "person").ssh(d, "login"))
	login := regexp.MustCompile(`code=(\S+)`).FindStringSubmatch(link)[1]
	a, _ := challengeToCrewrift(t, d)
	joinURL := a.await("matchStart").Get("join.url").Str
	pass := must(url.Parse(joinURL)).Query().Get("token")
	takeSeat(t, joinURL).until("")

	// Each secret goes where it belongs and where it does not, whole and mistyped.
	site := "http://" + d.address("http")
	for _, secret := range []string{key, key + "x", login, login + "x", pass + "x"} {
		d.dial().send("hello", "key", secret).send("ping")
		d.postInvite(secret, `{"game":"botstrikes"}`)
		for _, path := range []string{"/player?token=", "/login?code=", "/api/matches/"} {
			fetch(site + path + secret)
		}
		must(http.PostForm(site+"/login", url.Values{"code": {secret}})).Body.Close()
		run(owner.ssh(d, secret))
	}
	says(t, owner.ssh(d, "token", "revoke", key), true, "")

	d.stop(syscall.SIGTERM)
	closed.stop(syscall.SIGTERM)
	for _, secret := range []string{code, key, login, pass} {
		if strings.Contains(d.output.String()+closed.output.String(), secret) {
			t.Errorf("%q is in the log", secret)
		}
	}
}

func TestNoPasswordIsInAFailedStart(t *testing.T) {
	t.Parallel()
	dead := newCable(t, "")
	check := func(args ...string) {
		if out, status := run(badStart(t, args...)); status == 0 || strings.Contains(out, "hunter") {
			t.Errorf("%v: exit status %d: %s", args, status, out)
		}
	}
	passwords := []string{"hunter2", "hunter%zz", "hunter/2", "hunter 2"}
	for _, password := range passwords {
		check("--database", "postgres://arenad:"+password+"@"+dead.address+"/arenad")
	}
	database := pgtest.Database(t)
	for _, password := range passwords {
		check("--database", database, "--nats", "nats://arenad:"+password+"@"+dead.address)
	}
}

func TestASeedIsPublicOnlyAfterItsMatch(t *testing.T) {
	t.Parallel()
	d := serveCrewrift(t, "--log-level=debug", "--crewrift-length=1h")
	a, _ := challengeToCrewrift(t, d)
	start := a.await("matchStart")
	takeSeat(t, start.Get("join.url").Str).until("")
	mid := start.Get("mid").Str
	public := start.Raw + d.output.String()
	for _, path := range []string{
		"/api/live?game=crewrift", "/api/live/" + mid, "/api/matches?game=crewrift", "/api/matches/" + mid,
		"/matches/" + mid, "/matches/" + mid + "/index",
	} {
		body, _ := fetch("http://" + d.address("http") + path)
		public += string(body)
	}
	_, status := fetch("http://" + d.address("http") + "/api/matches/" + mid + "/file")
	if status != http.StatusNotFound {
		t.Errorf("the replay of a match in play answers %d", status)
	}
	d.admin("voided", "void", mid)
	a.await("matchEnd")
	if seed := d.get("/api/matches/" + mid).Get("match.seed").Raw; strings.Contains(public, seed) {
		t.Errorf("the seed %q was public during play", seed)
	}
}
