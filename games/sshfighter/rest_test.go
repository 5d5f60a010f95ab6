package sshfighter

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tidwall/gjson"
)

func asJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRESTSceneAndPicture(t *testing.T) {
	tb := newTestMatch(t, `{"chars":["MNEME","AJAX"],"stage":"dojo"}`)
	tb.Step()
	want := `{"a":[81.6,0,1,100],"b":[158.4,0,-1,100],"asp":"idle_1","aa":"none","aAct":false,` +
		`"bsp":"idle_1","ba":"none","bAct":false,"pr":[],"ph":"countdown","rd":1,"msg":"ROUND 1"}`
	if got := asJSON(t, PictureOf(tb.Match)); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	tb.run(89)
	tb.send(0, `{"t":"input","motion":"DL","punch":true}`)
	tb.run(32)
	want = `["construct","",[[103.6,26,0,"construct"],[125.6,26,0,"mote"]]]`
	if got := gjson.Get(asJSON(t, PictureOf(tb.Match)), "[asp,msg,pr]").Raw; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	want = `["dojo","MNEME","B",150,218]`
	if got := gjson.Get(asJSON(t, SceneOf(tb.Match)), "[stage,aChar,bName,groundY,stageRight]").Raw; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestRESTReplayPlaysTheSameFight(t *testing.T) {
	tr := readTrace(t, "testdata/03-mneme-xenon.jsonl.gz")
	played := newTestMatch(t, string(tr.setup))
	again := newTestMatch(t, string(tr.setup))
	var body RESTReplay
	for _, tick := range tr.ticks {
		played.play(tick)
		body.Add(played.Match)
	}
	played.Step()
	body.Add(played.Match)
	if body.FrameCount != len(tr.ticks) || len(body.Frames) != 4*body.FrameCount || body.Keyframes[1].Frame != 300 {
		t.Fatalf("%d frames in %d bytes, keyframes %v", body.FrameCount, len(body.Frames), body.Keyframes)
	}
	motions := body.Motions()
	for i := 0; i < len(body.Frames); i += 2 {
		flags, seat := int(body.Frames[i]), i/2%2
		again.send(seat,
			fmt.Sprintf(`{"t":"input","moveX":%d,"jump":%d,"down":%d,"punch":%d,"kick":%d,"throw":%d,"motion":%q}`,
				flags&3-1, flags&4, flags&8, flags&16, flags&32, flags&64, motions[body.Frames[i+1]]))
		if seat == 1 {
			again.Step()
		}
	}
	if again.Hash() != played.Hash() {
		t.Error("the recorded inputs give another fight")
	}
}
