//go:build linux

package daemon_test

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// A beat of the song is 7,200 frames. The dirge's first bar outlasts any test.
const songs = tones + `
event song {
  tempo 400
  meter 3/4
  key "D minor"
  track lead plays tone
  section calm 1bar { lead: notes("A4") }
  section storm 2bars { lead: notes("A5 | A5") }
  section outro 1bar ending { lead: notes("A3") }
  on fight { goto storm at bar }
}
event dirge {
  param bpm = 1 smooth 0
  tempo bpm
  section only 1bar {}
  section other 1bar {}
  on leave { goto other at bar }
}
`

const beatFrames = 7200

// until skips to the next notification that passes a test.
func (g *game) until(wanted func(*pb.Notification) bool) *pb.Notification {
	g.t.Helper()
	defer time.AfterFunc(patience, g.vanish).Stop() // others may keep coming
	for {
		g.readUntil(func() bool { return len(g.unread.Notifications)+len(g.unread.Refusals) > 0 })
		if len(g.unread.Refusals) > 0 {
			g.t.Fatal(g.unread.Refusals)
		}
		n := g.unread.Notifications[0]
		if g.unread.Notifications = g.unread.Notifications[1:]; wanted(n) {
			return n
		}
	}
}

func (g *game) sendJSON(messages string) {
	g.t.Helper()
	g.send(fromJSON(g.t, `{"messages": [`+messages+`]}`, &pb.Batch{}))
}

func TestGRPCForecastsComeAheadAndComeTrue(t *testing.T) {
	t.Parallel()
	d := serve(t, songs)
	g := d.game()
	g.sendJSON(`{"forecast": {"ahead": 0.1}}, {"line": "start m song"}`)
	start := g.until(func(n *pb.Notification) bool { return n.GetStarted() != nil }).Frame
	isFifth := func(n *pb.Notification) bool {
		at := n.GetBeat().GetPosition()
		return at.GetBar() == 1 && at.GetBeat() == 1
	}
	early, onTime := g.until(isFifth), g.until(isFifth)
	want := fromJSON(t, `{"position": {"piece": 1, "bar": 1, "beat": 1, "section": "calm", "tempo": 400, "beats_per_bar": 3, "beat_unit": 4}}`, &pb.Beat{})
	if lead := early.Due - early.Frame; !early.Forecast || lead < 4800 || lead > 4800+128 || !proto.Equal(early.GetBeat(), want) {
		t.Errorf("the forecast is %v", early)
	}
	if due := start + 4*beatFrames; onTime.Forecast || onTime.Frame != due || onTime.Due != due || early.Due != due {
		t.Errorf("the beat of frame %d is forecast as %v and comes as %v", due, early, onTime)
	}
	if slip := time.Duration(onTime.HeardUnixNanos - early.HeardUnixNanos); d.status().Underruns == 0 && slip.Abs() > 2*time.Millisecond {
		t.Errorf("the forecast's time is off by %v", slip)
	}

	g.send(lines("send m fight"))
	isStorm := func(n *pb.Notification) bool { return n.GetSection().GetName() == "storm" }
	early, onTime = g.until(isStorm), g.until(isStorm)
	if !early.Forecast || onTime.Forecast || early.Due != onTime.Frame || (onTime.Frame-start)%(3*beatFrames) != 0 {
		t.Errorf("the section is forecast as %v and comes as %v", early, onTime)
	}
	d.hears(880, 0.25)
}

func TestGRPCMessagesWaitForTheMusic(t *testing.T) {
	t.Parallel()
	g := serve(t, songs).game()
	g.send(lines("start m dirge", "start d door"))
	start := g.until(func(n *pb.Notification) bool { return n.GetBeat() != nil }).Frame
	g.sendJSON(`{"cue": {"tag": "boss"}, "at": {"grid": "bar", "of": "m"}},
		{"play": {"event": "door"}, "at": {"grid": "beat", "within": 1.5, "tag": "late"}},
		{"send": {"id": "d", "command": "knock"}, "at": {"grid": "beat", "priority": 2, "tag": "k"}},
		{"cancel": {"tag": "k"}}`)
	first := g.until(func(n *pb.Notification) bool { return n.GetScheduled() != nil })
	if !first.Forecast || first.Due != start+240*rate || first.GetScheduled().Tag != "boss" || first.GetScheduled().Verb != "cue" {
		t.Errorf("the cue is scheduled as %v", first)
	}
	if wait := time.Until(time.Unix(0, first.HeardUnixNanos)); wait < 200*time.Second || wait > 241*time.Second {
		t.Errorf("it will be heard in %v", wait)
	}
	g.expect(`{"event": "door", "dropped": {"reason": "too far off", "tag": "late", "ticket": 2, "verb": "play"}}`)
	g.expect(`{"id": "d", "event": "door", "forecast": true, "scheduled": {"tag": "k", "ticket": 3, "verb": "send", "command": "knock"}}`)
	g.expect(`{"id": "d", "event": "door", "dropped": {"reason": "cancelled", "tag": "k", "ticket": 3, "verb": "send", "command": "knock"}}`)

	g.send(lines("pause m"))
	g.expect(`{"forecast": true, "withdrawn": true, "scheduled": {"tag": "boss", "ticket": 1, "verb": "cue"}}`)
	g.send(lines("set m bpm=2000", "resume m"))
	var last *pb.Notification
	cue := g.until(func(n *pb.Notification) bool {
		if n.GetScheduled() != nil {
			last = n
		}
		return n.GetCue() != nil
	})
	if cue.GetCue().Tag != "boss" || cue.GetCue().Ticket != 1 || last.GetWithdrawn() || cue.Frame != last.GetDue() {
		t.Errorf("the cue is %v, last scheduled as %v", cue, last)
	}
}

func TestOSCCarriesThePulse(t *testing.T) {
	t.Parallel()
	d := serve(t, songs)
	p, watcher := d.session("game"), d.session("lights")
	watcher.send("/burble/forecast", 0.25, "bars", "everyone")
	d.await("applied", 1)
	p.write(bundle(packet("/burble/start", "m", "song"), packet("/burble/at", "2bars", "within", 0.5, "cue", 7)))
	start := p.next("/burble/started").frame()
	if got := p.next("/burble/scheduled")[5:]; got.String() != "7|1|cue||1|0|"+(received{start}).String() {
		t.Errorf("on the first frame, %d, scheduled is %v", start, got)
	}
	p.expect("cue", "|7|1")
	if got := p.next("/burble/section"); got[5:16].String() != "calm|0|0|calm|0|400|3|4|1|0|0" {
		t.Errorf("the section is %v", got)
	}
	watcher.next("/burble/beat")
	if got := watcher.next("/burble/beat"); got[5:16].String() != "1|0|calm|0|400|3|4|1|1|1|0" || got[16] != start+3*beatFrames {
		t.Errorf("another client's second bar is forecast as %v", got)
	}

	p.write(bundle(packet("/burble/start", "slow", "dirge"), packet("/burble/at", "now", "cue", "started")))
	p.expect("cue", "|started|2")
	p.send("/burble/at", "bar", "of", "slow", "tag", "t", "start", "a", "tone", "freq", 200)
	p.send("/burble/cancel", "t")
	p.expect("dropped", "a|cancelled|t|3|start|")
	p.send("/burble/at", "bar", "of", "m", "start", "b", "door")
	for got := (received{""}); got[0] != "b"; {
		if got = p.next("/burble/started"); got[0] == "b" && (got.frame()-start)%(3*beatFrames) != 0 {
			t.Errorf("the bars count from frame %d, and it starts on %d", start, got.frame())
		}
	}

	stranger := d.peer()
	stranger.send("/burble/forecast", 0.1)
	stranger.expectError("needs a session")
	stranger.send("/burble/at", "baar", "cue", "x")
	stranger.expectError("is not a grid")
}

func TestEveryWayToAskForThePosition(t *testing.T) {
	t.Parallel()
	d := serve(t, songs)
	g := d.game()
	g.send(lines("start m song"))
	start := g.until(func(n *pb.Notification) bool { return n.GetBeat().GetPosition().GetBeat() == 1 }).Frame - beatFrames
	if _, stderr, status := burble(t, "send", "--grpc", d.grpc, "at", "bar", "priority", "-1", "start", "slow", "dirge", "bpm=2"); status != 0 {
		t.Fatal(stderr)
	}
	var now *pb.PositionResponse
	testrig.Eventually(t, "two pieces", func() bool {
		var err error
		now, err = d.rpc.Position(t.Context(), &pb.PositionRequest{})
		must(t, err)
		return len(now.Pieces) == 2
	})
	song := now.Pieces[0]
	beats := float64(3*song.Position.Bar+song.Position.Beat) + song.Fraction
	if math.Abs(beats*beatFrames-float64(now.Frame-start)) > 1 || song.Client != "game" || song.Key != "D minor" || song.Leads {
		t.Errorf("%d frames in, the song is at %v", now.Frame-start, song)
	}

	d.send("send slow leave")
	p := d.peer()
	p.send("/burble/position", 5)
	p.next("/burble/position/piece")
	if got := p.next("/burble/position/piece"); got[0] != "slow" || slices.Concat(got[5:14], got[15:]).String() != "0|0|only|0|2|4|4|2|0|other|C major|0|1|0" {
		t.Errorf("the dirge is at %v", got)
	}
	if done := p.next("/burble/position/done"); done.String() != "5|2" {
		t.Errorf("done is %v", done)
	}

	text, _, _ := burble(t, "status", "--grpc", d.grpc)
	if want := `slow +dirge +only -> other +0 +0 +4/4 +2 +C major +playing, leads`; !regexp.MustCompile(want).MatchString(text) {
		t.Errorf("no %q in:\n%s", want, text)
	}
	piece := d.statusJSON()["pieces"].([]any)[0].(map[string]any)
	if piece["position"].(map[string]any)["section"] != "calm" {
		t.Errorf("as JSON it is %v", piece)
	}
}

func TestDescribeListsSectionsAndTracks(t *testing.T) {
	t.Parallel()
	d := serve(t, songs)
	all, err := d.rpc.Describe(t.Context(), &pb.DescribeRequest{})
	must(t, err)
	song := all.Events[slices.IndexFunc(all.Events, func(e *pb.EventInfo) bool { return e.Name == "song" })]
	outro := fromJSON(t, `{"name": "outro", "bars": 1, "beats_per_bar": 3, "beat_unit": 4, "ending": true}`, &pb.SectionInfo{})
	if !song.Piece || len(song.Sections) != 3 || !proto.Equal(song.Sections[2], outro) || song.Tracks[0].Name != "lead" {
		t.Errorf("got %v", song)
	}
	p := d.peer()
	p.send("/burble/describe", "song")
	var got []string
	for _, part := range []string{"section", "section", "track", "done"} {
		got = append(got, p.next("/burble/describe/"+part).String())
	}
	if want := "song|calm|1|3|4|0|0 song|storm|2|3|4|0|0 song|lead song|7"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}
