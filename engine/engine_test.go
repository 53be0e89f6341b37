package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"burble/engine"
	"burble/internal/measure"
	"burble/internal/testrig"
)

const hum = `event hum {
  param pitch = 1kHz in 20Hz..4kHz
  distance 1..50
  on ask { emit answer(pitch, age) }
  out = sine(pitch) * 0.1
}`

func loaded(t *testing.T, patch string) *engine.Project {
	t.Helper()
	project, err := measure.Job{Patch: patch}.Load()
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func running(t *testing.T, patch string, options engine.Options) *engine.Engine {
	t.Helper()
	e, err := engine.New(loaded(t, patch), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func tell(t *testing.T, s *engine.Session, frame int64, lines ...string) {
	t.Helper()
	for _, line := range lines {
		m, err := engine.ParseMessage(line)
		if err == nil {
			err = errors.Join(s.Apply(frame, m)...)
		}
		if err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// listen renders for a time, and returns the left side.
func listen(e *engine.Engine, seconds float64) measure.Signal {
	stereo := make([]float32, 2*int(seconds*float64(e.Rate())))
	e.Render(stereo)
	left := measure.Signal{Rate: float64(e.Rate())}
	for frame := range slices.Chunk(stereo, 2) {
		left.Samples = append(left.Samples, float64(frame[0]))
	}
	return left
}

func news(s *engine.Session) string {
	var lines []string
	for _, n := range s.Notifications(nil) {
		lines = append(lines, fmt.Sprint(n.Type, " ", n.ID))
	}
	return strings.Join(lines, ", ")
}

func TestBuffersOfAnyLengthGiveTheSameSound(t *testing.T) {
	render := func(frames int, offline bool) []float32 {
		e, stereo := running(t, hum, engine.Options{Offline: offline}), make([]float32, 2*3000)
		tell(t, e.Shared(), 77, "start a hum")
		tell(t, e.Shared(), 1001, "set a pitch=300")
		for part := range slices.Chunk(stereo, 2*frames) {
			e.Render(part)
		}
		return stereo
	}
	whole := render(3000, true)
	if first := slices.IndexFunc(whole, func(x float32) bool { return x != 0 }); first != 2*78 {
		t.Errorf("a sine that starts on frame 77 is first heard at sample %d", first)
	}
	for _, frames := range []int{1, 63, 64, 65, 441} {
		if !slices.Equal(render(frames, false), whole) {
			t.Errorf("a live engine differs in buffers of %d frames", frames)
		}
	}
}

func TestARefusalChangesNothingAndTheRestGoOn(t *testing.T) {
	e := running(t, hum, engine.Options{Offline: true})
	pitch := func(v engine.Value) []engine.Param { return []engine.Param{{Name: "pitch", Value: v}} }
	refusals := e.Shared().Apply(engine.Now,
		engine.Message{Verb: engine.Start, ID: "a", Event: "hum", Params: pitch(engine.Text("A4"))},
		engine.Message{Verb: engine.Set, ID: "a", Params: pitch(engine.Number(math.NaN()))},
		engine.Message{Verb: engine.Set, ID: "a", Params: pitch(engine.Quoted("A5"))},
		engine.Message{Verb: engine.Start, ID: "a", Event: "hmu"},
		engine.Message{},
		engine.Message{Verb: engine.Stop, ID: "nobody"})
	for i, refused := range []bool{false, true, true, true, true, false} {
		if (refusals[i] != nil) != refused {
			t.Errorf("message %d: %v", i, refusals[i])
		}
	}
	measure.Near(t, "pitch", listen(e, 0.2).Pitch(), 440, 0.1)
	tell(t, e.Shared(), 0, "set a pitch=500")
	measure.Near(t, "pitch after a late message", listen(e, 0.2).Between(0.02, 0.2).Pitch(), 500, 0.1)
	if s := e.Status(); s.Refused != 4 || s.UnknownIDs != 1 || s.Late != 1 || s.Instances != 1 || s.Frame != e.Frame() {
		t.Errorf("%+v", s)
	}
}

func TestSessionsKeepTheirOwnIDs(t *testing.T) {
	e := running(t, hum, engine.Options{Offline: true})
	own, err := e.Open()
	if err != nil {
		t.Fatal(err)
	}
	tell(t, e.Shared(), engine.Now, "start a hum pitch=500")
	tell(t, own, engine.Now, "start a hum pitch=2000", "send a ask")
	both := listen(e, 0.2)
	params, commands := own.Controls("a")
	if shared, its := news(e.Shared()), news(own); shared != "started a" || its != "started a, emit a" {
		t.Errorf("the shared session heard %q, and the other %q", shared, its)
	}
	if own.IDs()[0] != "a" || !slices.Contains(params, "pitch") || !slices.Contains(commands, "ask") {
		t.Errorf("the IDs are %v, with %v and %v", own.IDs(), params, commands)
	}
	own.Close()
	one := listen(e, 0.3).Between(0.1, 0.3)
	measure.Near(t, "both", both.Amplitude(500)+both.Amplitude(2000), 0.1*math.Sqrt2, 1e-3)
	measure.Near(t, "what is left", one.Amplitude(500)-one.Amplitude(2000), 0.1/math.Sqrt2, 1e-3)
	if own.Apply(engine.Now, engine.Message{Verb: engine.Play, Event: "hum"}) == nil {
		t.Error("a closed session took a message")
	}
}

func TestReloadKeepsInstancesAndOutlivesABadProject(t *testing.T) {
	e := running(t, hum, engine.Options{Offline: true})
	tell(t, e.Shared(), 0, "start a hum pitch=300")
	listen(e, 0.2)
	first := e.Project()
	if e.Reload(loaded(t, "event hum { loop = sine(1kHz) + loop.delay(0.1ms); out = loop }")) == nil || e.Project() != first {
		t.Error("a project that cannot compile was taken")
	}
	measure.Near(t, "the old pitch", listen(e, 0.2).Pitch(), 300, 0.1)
	if err := e.Reload(loaded(t, strings.Replace(hum, "sine(pitch)", "sine(2 * pitch)", 1))); err != nil {
		t.Fatal(err)
	}
	after := listen(e, 0.4)
	measure.Near(t, "the new pitch", after.Between(0.2, 0.4).Pitch(), 600, 0.1)
	measure.Within(t, "largest step", after.LargestStep(), 0, 0.007)
	tell(t, e.Shared(), engine.Now, "send a ask")
	listen(e, 0.01)
	all := e.Shared().Notifications(nil)
	if len(all) != 2 || all[1].Args[0].Number() != 300 {
		t.Fatalf("the notifications are %v", all)
	}
	measure.Near(t, "age", all[1].Args[1].Number(), 0.8, 0.002)
}

func TestALiveEngineServesManyGoroutines(t *testing.T) {
	e := running(t, hum, engine.Options{})
	ctx, stop := context.WithCancel(t.Context())
	var audio, games sync.WaitGroup
	defer audio.Wait()
	defer stop()
	audio.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
			listen(e, 0.01)
		}
	})
	for i := range 8 {
		games.Go(func() { tell(t, e.Shared(), engine.Now, fmt.Sprintf("start %d hum x=%d", i, 100*(i%2))) })
	}
	games.Wait()
	for started := 0; started < 8; started += len(e.Shared().Notifications(nil)) {
		<-e.Shared().Ready()
	}
	testrig.Eventually(t, "half to be too far, and master to meter the rest", func() bool {
		census, _ := e.Census(ctx)
		far := slices.DeleteFunc(census.Instances, func(in engine.InstanceStatus) bool { return in.Silent != "too far" })
		return len(far) == 4 && far[0].Distance == 100 && census.Buses[0].Peak[0] > 0
	})
}

func TestFadeOutEndsInSilence(t *testing.T) {
	e := running(t, hum, engine.Options{Rate: 44100})
	tell(t, e.Shared(), engine.Now, "play hum")
	listen(e, 0.1)
	e.FadeOut()
	fading := listen(e, 0.2)
	measure.Near(t, "last sound", float64(fading.Last(0)), engine.FadeOutTime.Seconds()*44100, engine.BlockFrames)
	e.Close() // and again, when the test ends
}

func TestLoadStaysInItsFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	os.Mkdir("project", 0o777)
	os.WriteFile("project/a.burble", []byte(`event a { out = sample("a.wav") }`), 0o666)
	os.WriteFile("project/b.burble", []byte(hum), 0o666)
	wav, err := engine.CreateWAV("outside.wav", engine.DefaultRate)
	if err != nil || wav.Write(make([]float32, 200)) != nil || wav.Close() != nil {
		t.Fatal("cannot write a WAV file:", err)
	}
	if err := os.Symlink(filepath.Join("..", "outside.wav"), "project/a.wav"); err != nil {
		t.Skip(err)
	}
	if _, err := engine.Load("project"); err == nil || !strings.Contains(err.Error(), "a.burble:1:") {
		t.Errorf("a link out of the folder gave %v", err)
	}
	os.Rename("outside.wav", "project/a.wav")
	for path, hasHum := range map[string]bool{"project": true, "project/a.burble": false} {
		project, err := engine.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := project.Event("hum"); (err == nil) != hasHum {
			t.Errorf("looking for hum in %s gave %v", path, err)
		}
	}
}

func TestOptionsAreChecked(t *testing.T) {
	for _, options := range []engine.Options{{Rate: -1}, {Rate: 7999}, {Rate: 384001}, {Threads: -1}, {Threads: 65}} {
		if _, err := engine.New(loaded(t, hum), options); err == nil {
			t.Errorf("%+v was taken", options)
		}
	}
}
