//go:build linux

package daemon_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

func TestSubscriptionsOverGRPC(t *testing.T) {
	t.Parallel()
	d := serveFolder(t, "", "null")
	g := d.game()
	song, err := d.upload(&pb.UploadRequest{SessionKey: g.key(), Name: "mine"}, songFile())
	must(t, err)
	g.send(fromJSON(t, `{"messages": [{"line": "start m song name=mine"},
		{"subscribe": {"tag": "s", "id": "m", "topic": "segments"}},
		{"subscribe": {"tag": "f", "id": "m", "topic": "features", "every": 60}},
		{"subscribe": {"tag": "b", "id": "m", "topic": "beats", "beat": 2}},
		{"subscribe": {"tag": "o", "id": "m", "topic": "onsets", "band": "low", "ahead": 10}},
		{"subscribe": {"tag": "l", "id": "bus.master", "topic": "levels"}}]}`, &pb.Batch{}))
	next := func(tag string) *pb.Notification {
		return g.until(func(n *pb.Notification) bool { return n.Subscription == tag })
	}
	start := next("s")
	if got := start.GetSegment(); got.GetSegment().GetEnd() != song.Segments[0].End {
		t.Errorf("the first segment is %v", got)
	}
	if got := next("f").GetFeatures(); got.GetIntensity() != float64(song.Curves.Intensity[0]) || len(got.Chroma) != 12 || len(got.Bands) != 3 {
		t.Errorf("the features are %v", got)
	}
	onset, seconds := next("o"), song.Bands[0].Onsets[0]
	heard := float64(onset.HeardUnixNanos-start.HeardUnixNanos) / 1e9
	if !onset.Forecast || onset.Due != start.Frame+int64(math.Round(seconds*rate)) || onset.GetOnset().GetSongSeconds() != seconds || math.Abs(heard-seconds) > 0.1 {
		t.Errorf("the onset at %v s is %v", seconds, onset)
	}
	if got := next("b").GetBeat(); got.GetPosition().GetBeat() != 1 {
		t.Errorf("the second beat is %v", got)
	}
	g.until(func(n *pb.Notification) bool {
		return n.GetLevels() != nil && n.GetLevels().Level > -40 && len(n.GetLevels().Spectrum) == 30
	})
	g.send(fromJSON(t, `{"messages": [{"unsubscribe": {"tag": "l"}}, {"stop": {"id": "m"}}]}`, &pb.Batch{}))
	g.until(func(n *pb.Notification) bool { return n.Subscription == "o" && n.Withdrawn && n.GetOnset() != nil })
}

func TestSubscriptionsOverOSC(t *testing.T) {
	t.Setenv("BURBLE_CACHE", t.TempDir())
	dir := project(t, `event radio { song "a.wav" }`)
	must(t, os.WriteFile(filepath.Join(dir, "a.wav"), songFile(), 0o666))
	d := serveFolder(t, dir, "null")
	if kept, _ := os.ReadDir(os.Getenv("BURBLE_CACHE")); len(kept) == 0 {
		t.Error("the analysis was not cached")
	}
	stranger, p := d.peer(), d.session("lights")
	stranger.send("/burble/subscribe", "b", "m", "beats")
	stranger.expectError("subscribe needs a session")

	p.write(bundle(
		packet("/burble/start", "m", "radio"), packet("/burble/subscribe", "s", "m", "segments"), packet("/burble/subscribe", "f", "m", "features", "every", 60),
		packet("/burble/subscribe", "b", "m", "beats", 2, "ahead", 1.0), packet("/burble/subscribe", "o", "m", "onsets", "low"),
	))
	if got := p.next("/burble/segment"); got[8:12].String() != "s|0|A|0" || len(got) != 16 {
		t.Errorf("the segment is %v", got)
	}
	if got := p.next("/burble/features"); got[8:10].String() != "f|0" || len(got) != 9+7+12+3 {
		t.Errorf("the features are %v", got)
	}
	if got := p.next("/burble/beat"); got[6] != int64(1) || got[14] != int64(1) || got[17] != "b" || math.Abs(got[18].(float64)-songBeats[1]) > 0.02 {
		t.Errorf("the beat is %v", got)
	}
	if got := p.next("/burble/onset"); got[8:10].String() != "o|low" || math.Abs(got[11].(float64)-songBeats[0]) > 0.03 {
		t.Errorf("the onset is %v", got)
	}
	p.send("/burble/subscribe", "l", "bus.master", "levels")
	if got := p.next("/burble/levels"); got[0] != "bus.master" || got[8] != "l" || len(got) != 9+3+3+30 {
		t.Errorf("the levels are %v", got)
	}
}

// BenchmarkBusOnset times a kick's onset to its arrival at a gRPC client: from sending its `play`, and
// from when its first frame is heard.
func BenchmarkBusOnset(b *testing.B) {
	d, _ := serveOnPulse(b, project(b, "event kick { oneshot; out = sine(70Hz) * decay(start, 100ms) * 0.5 }"))
	g := d.game()
	g.send(lines("subscribe o bus.master onsets low"))
	var sinceSent, sinceHeard []time.Duration
	for b.Loop() {
		time.Sleep(253 * time.Millisecond)
		sent := time.Now()
		g.send(lines("play kick"))
		started := g.until(func(n *pb.Notification) bool { return n.GetStarted() != nil })
		g.until(func(n *pb.Notification) bool { return n.GetOnset() != nil && n.Frame > started.Frame-rate/20 })
		sinceSent, sinceHeard = append(sinceSent, time.Since(sent)), append(sinceHeard, time.Since(time.Unix(0, started.HeardUnixNanos)))
	}
	reportTimes(b, sinceSent)
	slices.Sort(sinceHeard)
	b.ReportMetric(sinceHeard[len(sinceHeard)/2].Seconds()*1000, "ms-median-after-heard")
	b.ReportMetric(sinceHeard[len(sinceHeard)*95/100].Seconds()*1000, "ms-p95-after-heard")
}

// BenchmarkBusLevels is the cost of one subscription to a bus, at 60 readings a second.
func BenchmarkBusLevels(b *testing.B) {
	d, _ := serveOnPulse(b, "")
	g := d.game()
	g.send(lines("start w wind", "subscribe l bus.master levels every 0.0167"))
	d.measure(b, func() {
		for range 60 {
			g.until(func(n *pb.Notification) bool { return n.GetLevels() != nil })
		}
	})
}

// BenchmarkUpload counts the gaps in a song that plays while another, of five minutes, is sent and analysed.
func BenchmarkUpload(b *testing.B) {
	d, _ := serveOnPulse(b, "")
	g, file := d.game(), testrig.Song(testrig.Beats(0.2, 300, 125, 125), 300)
	request := &pb.UploadRequest{SessionKey: g.key(), Name: "a"}
	send := func() {
		_, err := d.upload(request, file)
		must(b, err)
	}
	send()
	g.send(lines("start m song name=a"))
	d.measure(b, send)
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/song")
	b.ReportMetric(float64(d.status().Starved), "starved")
}
