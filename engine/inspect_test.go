package engine_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"burble/engine"
)

func inspected(t *testing.T, patch string, lines ...string) *engine.Engine {
	t.Helper()
	project, err := engine.LoadFS(fstest.MapFS{"a.burble": {Data: []byte(patch)}})
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(project, engine.Options{Offline: true, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	for _, line := range lines {
		message, err := engine.ParseMessage(line)
		if refusals := e.Shared().Apply(engine.Now, message); err != nil || refusals != nil {
			t.Fatal(err, refusals)
		}
	}
	return e
}

// inspect renders until it is answered, and adds that to sound.
func inspect(t *testing.T, e *engine.Engine, sound *[]float32) engine.Inspection {
	answer := make(chan engine.Inspection)
	go func() {
		found, _ := e.Inspect(t.Context(), true)
		answer <- found
	}()
	for {
		select {
		case found := <-answer:
			return found
		case <-time.After(time.Millisecond):
			*sound = append(*sound, rendered(e, engine.BlockFrames)...)
		}
	}
}

func rendered(e *engine.Engine, frames int) []float32 {
	sound := make([]float32, 2*frames)
	e.Render(sound)
	return sound
}

func TestMutesAndSolosCutTheRightWires(t *testing.T) {
	// Each way to the output carries a level of its own, in thousandths.
	const patch = `
bus hall
bus sfx { send hall 2 }
bus steps into sfx
bus music { send hall 2 }
event step { bus steps; out = [0.001, 0] }
event shot { bus sfx; send hall 4; out = [0.01, 0] }
event tune { bus music; out = [0.1, 0] }
event loose { out = [0.2, 0] }`
	e := inspected(t, patch, "play step", "play shot", "play tune", "play loose")
	last := rendered(e, 4800)[2*4799]
	for _, c := range []struct {
		muted, soloed []string
		want          float32
		silenced      []string
	}{
		{nil, nil, 3 + 70 + 300 + 200, nil},
		{[]string{"music", "unknown"}, nil, 3 + 70 + 200, []string{"music"}},
		{[]string{"hall"}, nil, 1 + 10 + 100 + 200, []string{"hall"}},
		{[]string{"master"}, nil, 0, []string{"master"}},
		{nil, []string{"sfx"}, 3 + 70, []string{"music"}},
		{nil, []string{"steps"}, 3, []string{"music"}},
		{nil, []string{"hall"}, 2 + 60 + 200, nil},
		{[]string{"steps"}, []string{"sfx", "music"}, 70 + 300, []string{"steps"}},
		{nil, []string{"master"}, 573, nil},
		{nil, nil, 573, nil},
	} {
		e.Monitor(c.muted, c.soloed)
		sound := rendered(e, 640)
		if err := e.Reload(e.Project()); err != nil {
			t.Fatal(err)
		}
		sound = append(sound, rendered(e, 640)...)
		var silenced []string
		for _, bus := range inspect(t, e, &sound).Buses {
			if bus.Silenced {
				silenced = append(silenced, bus.Name)
			}
		}
		for i := 0; i < len(sound); i += 2 {
			if math.Abs(float64(sound[i]-last)) > 0.01 {
				t.Fatalf("%+v clicks from %v to %v", c, last, sound[i])
			}
			last = sound[i]
		}
		if math.Abs(float64(1000*last-c.want)) > 0.01 || !slices.Equal(silenced, c.silenced) {
			t.Errorf("%+v gave %v, with %v silenced", c, 1000*last, silenced)
		}
	}
}

const inspectedMusic = `
param weather = "rain"
event held { param freq = A4; out = [0.25, 0] * gate }
event m {
  tempo 6
  param danger = 0 in 0..1
  track low plays held gain danger.onepole(100Hz) / 2
  track high plays held nearest [1 - danger, danger] at now {
    notes("C5") is [1, 0]
    silence is [0, 1]
  }
  section calm 1bar { low: notes("C3") }
  on hit { play laser() at bar }
}`

func TestAnInspectionShowsTheMusicAndChangesNothing(t *testing.T) {
	lines := []string{"start m m danger=0.75", "at beat send m hit", "send m hit"}
	e, unseen := inspected(t, inspectedMusic), inspected(t, inspectedMusic)
	var sound []float32
	for _, e := range []*engine.Engine{e, unseen} {
		for i, line := range lines {
			message, _ := engine.ParseMessage(line)
			e.Shared().Apply(int64(100*i), message)
		}
	}
	tap := e.Tap("master")
	inspect(t, e, &sound)
	sound = append(sound, rendered(e, 4800)...)
	if got := tap.Read(nil); len(got) < 2*4800 || !slices.Equal(got, sound[:len(got)]) {
		t.Error("the tap differs from the sound")
	}
	tap.Close()
	found := inspect(t, e, &sound)

	piece, seconds := found.Pieces[0], float64(found.Frame)/engine.DefaultRate
	piece.Tracks[0].Gain = math.Round(piece.Tracks[0].Gain*1000) / 1000
	for _, pair := range [][2]any{
		{piece.Tracks, []engine.TrackStatus{{Name: "low", Level: 0.25, Gain: 0.375, Mood: []float64{}, Stem: -1}, {Name: "high", Gain: 1, Mood: []float64{0.25, 0.75}, Stem: 1}}},
		{[]any{piece.Waiting[0].What, math.Round(seconds + piece.Waiting[0].Seconds)}, []any{"send m hit", 10.0}},
		{[]any{piece.Waiting[1].What, math.Round(seconds + piece.Waiting[1].Seconds)}, []any{"play laser from m", 40.0}},
		{found.Instances[0].Params[1], engine.Param{Name: "danger", Value: engine.Number(0.75)}},
		{found.Globals, []engine.Param{{Name: "weather", Value: engine.Text("rain")}}},
		{[]any{found.Loads[0].Event, found.Loads[0].Voices, found.Loads[0].Share > 0}, []any{"held", 1, true}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %+v, want %+v", pair[0], pair[1])
		}
	}
	if sound = append(sound, rendered(e, 640)...); !slices.Equal(sound, rendered(unseen, len(sound)/2)) {
		t.Error("looking changed the sound")
	}
}
