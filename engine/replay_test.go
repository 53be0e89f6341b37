package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"burble/engine"
	"burble/engine/analysis"
	"burble/internal/testrig"
)

// arcade has fewer voices than a run asks for, so the ranking and the buses' gains are heard too.
const arcade = `project { voices 6 }
bus fx { out = input.lowpass(3kHz) }
event hiss {
  bus fx
  param pitch = 500Hz in 20Hz..4kHz
  param shape = "low" in ["low", "high"]
  param label = "none"
  distance 1..50
  on jump(to = 1) { pitch = to * 100Hz; emit said(label) }
  out = (noise().lowpass(pitch) + sine(random(200Hz, 900Hz))) * adsr(gate, 2ms, 0s, 1, 20ms) * 0.05
}
event tone { param label = 3; param pitch = 300Hz; out = sine(pitch + label * 1Hz) * 0.05 }
event blip { oneshot; limit 3 steal quietest; out = noise() * decay(start, 30ms) * 0.1 }
event clock { param bpm = 900; tempo bpm; meter 4/4 }`

// anyMessage may be refused, or be for an ID that is not there or is of another event.
func anyMessage(random *rand.Rand) string {
	forms := []string{
		"start ID hiss pitch=C#4 shape=1 x=NUM", "start ID hiss label=NUM", "start ID tone label=NUM", "play blip gain=0.NUM", "play hiss y=NUM",
		"set ID pitch=NUM00Hz label=NUM", `set ID label="inf" gain=-NUMdB`, `set ID label="a \"b\"\n# c" shape=high`, "set ID shape=0 pitch=NUM00",
		"move ID NUM.1 1e-7", "move listener NUM 0", "send ID jump NUM", "stop ID", "stop ID now", "pause ID", "resume ID", "set bus.fx gain=0.NUM",
		"start m clock bpm=NUM00", "at beat start ID tone", "at bar tag t priority NUM set ID pitch=NUM0", "at 1/8 within 0.0NUM play blip",
		"at bar cue c", "cancel t", "forecast 0.NUM", "subscribe s m beats ahead 0.1", "subscribe e bus.fx levels", "unsubscribe e", "play nothing",
	}
	return strings.NewReplacer("ID", fmt.Sprint(random.IntN(4)), "NUM", fmt.Sprint(1+random.IntN(9))).Replace(forms[random.IntN(len(forms))])
}

// recordRun plays a live engine at random, and returns its sound and its score.
func recordRun(t *testing.T, seed uint64) (sound []float32, score string) {
	e, random := running(t, arcade, engine.Options{Rate: 44100, Seed: seed << 60, Threads: 1}), rand.New(rand.NewPCG(seed, 1))
	var file strings.Builder
	recorder := must(e.Record(&file))
	sessions, block := []*engine.Session{e.Shared(), must(e.Open()), must(e.Open())}, make([]float32, 2*engine.BlockFrames)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for i := range 1500 {
		for random.IntN(2) == 0 {
			batch := make([]engine.Message, 1+random.IntN(3))
			for j := range batch {
				batch[j] = must(engine.ParseMessage(anyMessage(random)))
			}
			frames := []int64{engine.Now, engine.Now, max(e.Frame()-100, 0), e.Frame() + random.Int64N(64), e.Frame() + random.Int64N(4000)}
			sessions[random.IntN(len(sessions))].Apply(frames[random.IntN(len(frames))], batch...)
		}
		switch who := 1 + random.IntN(2); {
		case random.IntN(100) == 0:
			sessions[who].Close()
			sessions[who] = must(e.Open())
		case random.IntN(15) == 0:
			e.Census(ended) // it is still taken
		case random.IntN(50) == 0:
			recorder.Flush()
		}
		if i == 1480 {
			e.FadeOut()
		}
		e.Render(block)
		sound = append(sound, block...)
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return sound, file.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func replay(t *testing.T, text string) (sound []float32, notes []engine.Notification) {
	score := must(engine.LoadScore("run", strings.NewReader(text)))
	e := running(t, arcade, engine.Options{Rate: score.Recording.Rate, Seed: score.Recording.Seed, Offline: true})
	playback, block := e.Play(score), make([]float32, 2*engine.BlockFrames)
	for float64(e.Frame())+0.5 < score.Recording.Seconds*float64(e.Rate()) {
		if _, refusals := playback.Feed(e.Frame() + engine.BlockFrames); len(refusals) > 0 {
			t.Fatalf("line %d: %v", refusals[0].Line, refusals[0].Err)
		}
		e.Render(block)
		sound, notes = append(sound, block...), playback.Notifications(notes)
	}
	return sound, notes
}

func TestAReplayHasTheSamplesOfTheRun(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		heard, score := recordRun(t, seed)
		again, _ := replay(t, score)
		if slices.Max(heard) < 0.05 || !strings.Contains(score, " sent=") || !strings.Contains(score, " leave\n") {
			t.Fatalf("seed %d: the run tries too little:\n%s", seed, score)
		}
		if !slices.Equal(heard, again) {
			same := 0
			for same < min(len(heard), len(again)) && heard[same] == again[same] {
				same++
			}
			t.Fatalf("seed %d: %d samples and %d, which differ from %.6f s on", seed, len(heard), len(again), float64(same/2)/44100)
		}
	}
}

// Stored recordings must play in every later release.
func TestTheFormOfARecording(t *testing.T) {
	t.Parallel()
	sound, notes := replay(t, `0 recording format=1 rate=8000 seed=18446744073709551615 project=0123 release="" later=ignored
0.000000 @1 start a tone
0.000000 @2 start a tone
0.300000 @2 sent=0.008000 start b tone
0.200000 @2 sent=0.016000 stop b
0.400000 voices 1
0.480000 voices all
0.560000 @1 leave
0.600000 mark later anything="at all"
0.640000 fade
0.800000 end`)
	var got []string
	for _, n := range notes {
		got = append(got, fmt.Sprint(n.Frame, " ", n.Session, " ", n.ID, " ", n.Type, " ", n.Reason))
	}
	want := []string{"0 1 a started ", "0 2 a started ", "1600 2 b dropped cancelled", "4520 1 a ended disconnected"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for from, voices := range map[int]float32{2400: 2, 3400: 1, 4800: 1, 5600: 0} {
		if peak := slices.Max(sound[2*from : 2*from+600]); peak < 0.033*voices || peak > 0.036*voices {
			t.Errorf("the peak from frame %d is %v, want that of %v voices", from, peak, voices)
		}
	}
}

func TestARecordingThatIsCutAnywhereLoadsItsWholeLines(t *testing.T) {
	const head, body = "0 recording format=1 rate=48000\n", "0.5 @1 sent=0.25 start a tone label=\"x y\"\n1.25 set a pitch=440\n2.5 end"
	for cut := range len(body) + 1 {
		text := head + body[:cut]
		score, err := engine.LoadScore("run", strings.NewReader(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		lines, whole := must(engine.ReadScore("run", strings.NewReader(text))), cut == len(body)
		if len(lines) != strings.Count(body[:cut], "\n") || score.Recording.Whole != whole {
			t.Errorf("%q gave %v and %+v", text, lines, score.Recording)
		}
	}
}

func TestFaultsInDirectivesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"0 recording format=2 rate=48000":           "use a later one",
		"0 recording format=1":                      "rate=HZ",
		"0 recording format=1 rate=48000 seed=-1":   "seed takes a whole number",
		"0 play a\n0 recording format=1 rate=48000": "must be the first line",
		"1 sent=2 play a":                           "no later than",
		"1 @ play a":                                "write @SESSION",
		"1 @a":                                      "the message is missing",
		"1 voices 0":                                "from 1 to 4096",
		"1 leave now":                               "unexpected",
		"1 mark":                                    "the kind is missing",
	} {
		if _, err := engine.LoadScore("run", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

// recorded returns what a recording says of a run.
func recorded(t *testing.T, files fs.FS, run func(*engine.Engine)) *engine.Recording {
	e := must(engine.New(must(engine.LoadFS(files)), engine.Options{Threads: 1}))
	defer e.Close()
	var file bytes.Buffer
	recorder := must(e.Record(&file))
	run(e)
	e.Render(make([]float32, 2*engine.BlockFrames))
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return must(engine.LoadScore("run", &file)).Recording
}

func TestTheHashCoversWhatIsPlayed(t *testing.T) {
	const patch = "event s {\n  out = sample(\"s.wav\")\n}\n"
	hash := func(patch string, seconds float64, other string) string {
		files := fstest.MapFS{"a.burble": {Data: []byte(patch)}, "s.wav": {Data: testrig.Song(nil, seconds)}, "other.wav": {Data: []byte(other)}}
		return recorded(t, files, func(*engine.Engine) {}).Project
	}
	first := hash(patch, 0.1, "")
	if same := hash("\ufeff"+strings.ReplaceAll(patch, "\n", "\r\n"), 0.1, "unplayed"); same != first {
		t.Errorf("line ends or a file that is not played turn %s into %s", first, same)
	}
	if hash(patch, 0.2, "") == first || hash(patch+"event t {}", 0.1, "") == first {
		t.Error("another sample or patch has the same hash")
	}
}

// removable is a disk that can be taken away.
type removable struct {
	fs.FS
	gone atomic.Bool
}

func (r *removable) Open(name string) (fs.File, error) {
	if r.gone.Load() {
		return nil, fs.ErrNotExist
	}
	return r.FS.Open(name)
}

func TestWhatAScoreCannotHoldIsMarked(t *testing.T) {
	t.Parallel()
	files := &removable{FS: fstest.MapFS{
		"a.burble": {Data: []byte(`event long { out = sample("long.wav") }`)},
		"long.wav": {Data: testrig.Song(nil, 23)},
	}}
	for mark, cause := range map[string]func(*engine.Engine){
		"":       func(*engine.Engine) {},
		"reload": func(e *engine.Engine) { e.Reload(e.Project()) },
		"upload": func(e *engine.Engine) {
			must(e.Shared().Upload(t.Context(), "a song", bytes.NewReader(testrig.Song(nil, 1)), analysis.Options{}))
		},
		"starved": func(e *engine.Engine) {
			files.gone.Store(true)
			defer files.gone.Store(false)
			for tell(t, e.Shared(), engine.Now, "play long"); e.Status().Starved == 0 && e.Frame() < 30*48000; {
				e.Render(make([]float32, 2*4800))
			}
		},
		"omitted": func(e *engine.Engine) {
			e.Shared().Apply(engine.Now, engine.Message{Verb: engine.Send, ID: "a", Command: strings.Repeat("x", 70000)})
		},
	} {
		got := recorded(t, files, func(e *engine.Engine) {
			e.Render(make([]float32, 2*4800))
			cause(e)
		})
		if got.Mark != mark || mark != "" && (got.MarkSeconds < 0.1 || got.MarkSeconds > 0.1 && mark != "starved") {
			t.Errorf("want the mark %q at 0.1 s, got %+v", mark, got)
		}
	}
}

func TestARecordingThatIsNotFlushedEndsAndTheEngineGoesOn(t *testing.T) {
	t.Parallel()
	e := running(t, arcade, engine.Options{Threads: 1})
	recorder, block := must(e.Record(io.Discard)), make([]float32, 2*engine.BlockFrames)
	if _, err := e.Record(io.Discard); err == nil {
		t.Error("a second recording began")
	}
	set := must(engine.ParseMessage("set a x=1"))
	for range 140 {
		for range 1000 {
			e.Shared().Apply(engine.Now, set)
		}
		e.Render(block)
	}
	err := recorder.Flush()
	if err == nil || !errors.Is(recorder.Close(), err) || e.Status().Applied != 140_000 {
		t.Errorf("the recorder says %v, and the engine %+v", err, e.Status())
	}
}
