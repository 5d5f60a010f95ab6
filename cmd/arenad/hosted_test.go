package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/arenad/arenad/internal/testkit/testenv"
	"github.com/arenad/arenad/internal/testkit/testenv/pgtest"
)

// idleModule is a WASI command that logs a line, queues, and then only reads. A picky one crashes on reading the
// name of a hosted match's seat, which a trial does not have.
func idleModule(logged string, picky bool) []byte {
	sized := func(parts ...string) string {
		body := strings.Join(parts, "")
		return string([]byte{byte(len(body)) | 0x80, byte(len(body) >> 7)}) + body
	}
	number := func(n int) string { return string([]byte{0x41, byte(n) | 0x80, byte(n >> 7)}) } // i32.const
	const store, wasi, queue = "\x36\x02\x00", "wasi_snapshot_preview1", `{"t":"queue"}` + "\n"
	call := func(function byte, descriptor, at, size int) string {
		return number(0) + number(at) + store + number(4) + number(size) + store +
			number(descriptor) + number(0) + number(1) + number(8) + string([]byte{0x10, function, 0x1a})
	}
	read := call(1, 0, 1024, 4096)
	if picky {
		// It reads a byte at a time, and keeps the last four at 16.
		load := func(at int, op string) string { return number(at) + op }
		read = call(1, 0, 20, 1) + number(16) + load(17, "\x28\x00\x00") + store +
			load(16, "\x28\x02\x00") + load(32, "\x28\x02\x00") + "\x46\x04\x40\x00\x0b"
	}
	code := "\x00" + call(0, 2, 64+len(queue), len(logged)+1) + call(0, 1, 64, len(queue)) + "\x03\x40" +
		read + "\x0c\x00\x0b\x0b"
	return []byte("\x00asm\x01\x00\x00\x00" +
		"\x01" + sized("\x02\x60\x04\x7f\x7f\x7f\x7f\x01\x7f\x60\x00\x00") +
		"\x02" + sized("\x02", sized(wasi), sized("fd_write"), "\x00\x00", sized(wasi), sized("fd_read"), "\x00\x00") +
		"\x03" + sized("\x01\x01") + "\x05" + sized("\x01\x00\x01") +
		"\x07" + sized("\x02", sized("memory"), "\x02\x00", sized("_start"), "\x00\x02") +
		"\x0a" + sized("\x01", sized(code)) +
		"\x0b" + sized("\x02\x00", number(32), "\x0b", sized("SEAT"), "\x00", number(64), "\x0b",
		sized(queue, logged, "\n")))
}

func (u user) submit(d *daemon, file []byte, options ...string) *exec.Cmd {
	cmd := u.ssh(d, slices.Concat([]string{"hosted", "submit", "sshfighter"}, options)...)
	cmd.Stdin = bytes.NewReader(file)
	return cmd
}

func (d *daemon) withKey(method, path, key string, body []byte) (gjson.Result, int) {
	request := must(http.NewRequest(method, d.url(path), bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+key)
	answer, status := fetchRequest(request)
	return gjson.ParseBytes(answer), status
}

func (d *daemon) awaitPlaced(handle string) {
	d.t.Helper()
	eventually(d.t, "a place", func() bool { return d.get("/api/players/"+handle+"/bots").Get("0.rank").Int() > 0 })
}

func TestASubmitNamesAHandleThatWasNotAskedFor(t *testing.T) {
	t.Parallel()
	d := serve(t)
	says(t, newUser(t, "me").submit(d, idleModule("one", false), "--no-wait"), true, "under your handle, me")
}

func TestAHostedBotIsRatedSurvivesAKillAndTakesChallenges(t *testing.T) {
	t.Parallel()
	d := serve(t, "--stored-rest=1h") // so that it stops once it is placed
	ann := newUser(t, "ann")
	bob := newUser(t, "bob")
	first := idleModule("one", false)
	second := idleModule("two", false)
	says(t, ann.submit(d, first, "--no-wait", "--label", "first try"), true, "Stored version 1 (a module")
	says(t, ann.submit(d, first[:40]), false, "the module was refused")
	says(t, ann.submit(d, nil), false, "the file is empty")
	key := ann.apiKey(d)
	taken, _ := d.withKey("POST", "/api/bots?game=sshfighter&pick=zang", key, second)
	holds(t, taken, "version", "2", "active", "true", "kind", `"module"`)
	if _, status := d.withKey("POST", "/api/bots", "rk_wrong", second); status != http.StatusUnauthorized {
		t.Errorf("a wrong key gets %d", status)
	}
	says(t, ann.submit(d, second, "--no-wait", "--pick=ZANG"), true, "version 2 again")
	if fetched := must(ann.ssh(d, "hosted", "fetch", "sshfighter", "1").Output()); !bytes.Equal(fetched, first) {
		t.Errorf("fetched %q", fetched)
	}
	says(t, bob.ssh(d, "hosted", "fetch", "sshfighter", "1"), false, "you have no version 1")

	d.stop(syscall.SIGKILL)
	d = serveIn(t, d.data, "--stored-rest=1h")
	d.awaitPlaced("ann")
	d.admin("", "audit")
	holds(t, d.get("/api/players/ann/bots"), "#.version", "[2,1]", "#.active", "[true,false]", "1.label", `"first try"`)
	holds(t, d.get("/api/leaderboard"), "#.version", "[2]", "0.hosted", "true")
	holds(t, d.get("/api/matches"), "#", "0")
	id := d.get("/api/matches?mode=hosted&player=ann&version=2").Get("0.id").Str // the first version's may end later
	says(t, ann.ssh(d, "hosted", "log", id), true, ": two")
	says(t, bob.ssh(d, "hosted", "log", id), false, "you have no log")
	if _, status := d.withKey("GET", "/api/matches/"+id+"/log", bob.apiKey(d), nil); status != http.StatusNotFound {
		t.Errorf("a stranger's request for the log gets %d", status)
	}

	rival := bob.play(d)
	holds(t, rival.send("joinLounge").await("lounge"), "roster.0.id", `"hosted:ann"`)
	live := rival.send("challenge", "targetId", "hosted:ann").await("matchStart").Get("mid").Str
	holds(t, rival.await("state"), "opp.character", `"ZANG"`)
	rival.send("leave")
	eventually(t, "the live match's log", func() bool {
		report, _ := d.withKey("GET", "/api/matches/"+live+"/log", key, nil)
		return report.Get("log.0.text").Str == "two"
	})
	holds(t, d.get("/api/matches/"+live), `players.#(name=="ann").version`, "2", `players.#(name=="ann").won`, "1")

	d.admin("", "ban", "ann")
	eventually(t, "the ban", func() bool { return d.total(`arenad_hosted_bots\S*`) == 0 })
}

func TestAHostedBotThatKeepsFailingIsPausedAndItsOwnerToldWhy(t *testing.T) {
	t.Parallel()
	d := serve(t)
	ann := newUser(t, "ann")
	says(t, ann.submit(d, idleModule("my last words", true)), false, "is paused, because it keeps failing")
	says(t, ann.ssh(d, "hosted", "list"), true, "my last words")
	holds(t, d.get("/api/matches?mode=hosted"), "0.end_reason", `"forfeit"`)
	page, _ := fetch(d.url("/players/ann/bots"))
	if !bytes.Contains(page, []byte("paused")) || bytes.Contains(page, []byte("last words")) {
		t.Errorf("a stranger sees:\n%s", page)
	}
}

func TestANodeThatOnlyRatesWorksForAnother(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	d := serve(t, "--database", database, "--stored-cpu=0")
	says(t, newUser(t, "ann").submit(d, idleModule("", false), "--no-wait"), true, "version 1")
	holds(t, d.get("/api/players/ann/bots"), "0.matches", "0")
	node := arenadCommand(t, "serve", "--data", t.TempDir(), "--database", database,
		"--hosted-only", "--stored-rest=1h",
		"--metrics-port=off")
	must(0, node.Start())
	t.Cleanup(func() { _ = node.Wait() }) // it is killed with the test
	d.awaitPlaced("ann")
	d.admin("", "audit")
}

func TestABotIsDroppedOnThePageAndAStrangerFightsIt(t *testing.T) {
	t.Parallel()
	ann := newTab(t)
	d := serve(t, "--stored-rest=1h")
	ann.open(d.url("/account")).click("#handle").press("Ann\r").shows("#recovery", "/login?code=")
	ann.open(d.url("/bots")).click(`[name="label"]`).press("<i>mine")
	ann.value(`(() => {
		const dataTransfer = new DataTransfer();
		const bytes = Uint8Array.from(atob("` + base64.StdEncoding.EncodeToString(idleModule("<b>hello", false)) +
		`"), (c) => c.charCodeAt(0));
		dataTransfer.items.add(new File([bytes], "bot.wasm"));
		return String(dispatchEvent(new DragEvent("drop", { dataTransfer })));
	})()`)
	ann.shows("#verdict", "Version 1 is active").shows("#versions table", "<i>mine").shows("#versions .figures", "#1")
	ann.open(ann.value(`document.querySelector("#versions .matches a").href`)).draws().shows("#log", "<b>hello")
	if page, _ := fetch(ann.value("location.href")); bytes.Contains(page, []byte("hello")) {
		t.Error("a stranger sees the log")
	}

	ann.value(`fetch("/account/logout", {method: "POST"}), ""`)
	ann.until(
		`fetch("/account").then((r) => r.text()).then((text) => (window.out = !text.includes("Ann"))) && window.out`)
	ann.open(d.url("/players/Ann/bots")).click("#versions .primary").shows(`#lounge[data-state="open"] #roster`, "Ann")
	ann.click(`[aria-label="Challenge Ann"]`).draws()
}

func checkOnlyOwnerSeesTreeThink(t *testing.T, d *daemon, owner user) {
	id := d.get("/api/matches?game=botstrikes&mode=hosted").Get("0.id").Str
	says(t, owner.ssh(d, "hosted", "log", id), true, "Loaded behavior tree 'bt.kv3'")
	match := d.get("/api/matches/" + id)
	seat := slices.IndexFunc(match.Get("players").Array(), func(p gjson.Result) bool { return p.Get("hosted").Bool() })
	path := fmt.Sprintf("/matches/%s/thoughts/%d", id, seat)
	holds(t, d.get(path), "until", "0")

	_, code, _ := strings.Cut(string(must(owner.ssh(d, "login").Output())), "code=")
	browser := http.Client{Jar: must(cookiejar.New(nil))}
	must(browser.PostForm(d.url("/login"), url.Values{"code": {strings.Fields(code)[0]}})).Body.Close()
	answer := must(browser.Get(d.url(path)))
	defer answer.Body.Close()
	thoughts := gjson.ParseBytes(must(io.ReadAll(answer.Body)))
	if thoughts.Get("tree").Str != "bt.kv3" ||
		thoughts.Get("until").Int() < match.Get("match.duration_frames").Int()-4 {
		t.Errorf("its owner sees %.300s", thoughts.Raw)
	}
}

func TestALostWorkerIsNobodysLoss(t *testing.T) {
	t.Parallel()
	d := serve(t, "--stored-cpu=0", "--database", pgtest.Database(t)) // so that the newest worker is the live one
	says(t, newUser(t, "ann").submit(d, idleModule("", false), "--no-wait"), true, "version 1")
	rival := newUser(t, "bob").play(d)
	rival.send("joinLounge").await("joinedLounge")
	eventually(t, "the listing", func() bool { return d.total(`arenad_hosted_bots\S*`) == 1 })
	id := rival.send("challenge", "targetId", "hosted:ann").await("matchStart").Get("mid").Str
	rival.await("state")
	pgrep := exec.Command(testenv.Program(t, "pgrep"), "-P", strconv.Itoa(d.cmd.Process.Pid), "-n",
		"-f", "hosted-worker")
	worker := must(strconv.Atoi(strings.TrimSpace(string(must(pgrep.Output())))))
	must(0, must(os.FindProcess(worker)).Kill())
	rival.await("matchEnd")
	holds(t, d.get("/api/matches/"+id), "match.void", "1", "match.end_reason", `"server_fault"`)
}
