package level

import (
	"fmt"
	"math"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

func render(t *testing.T, params string, seconds float64) measure.Sound {
	t.Parallel()
	library, err := engine.Load("")
	if err != nil {
		t.Fatal(err)
	}
	return measure.Job{Project: library, Score: "0 start m shmup_soundtrack " + params, Seconds: seconds, Rate: 12000}.Render(t)
}

func TestTheChartIsWhatTheSoundtrackPlays(t *testing.T) {
	song := Soundtrack()
	sound := render(t, "danger=1 groove=1 boss=1", song.Seconds+4)
	sections := sound.Of(engine.Section)
	if len(sections) != len(song.Segments) || len(sound.Of(engine.Ended)) != 1 {
		t.Fatalf("%d sections, and %d ends", len(sections), len(sound.Of(engine.Ended)))
	}
	for i, segment := range song.Segments {
		if sections[i].Name != segment.Label {
			t.Errorf("section %d is %s, not %s", i, sections[i].Name, segment.Label)
		}
		measure.Near(t, segment.Label+"'s start", float64(sections[i].Frame)/sound.Left.Rate, segment.Start, 0.001)
	}
	measure.Within(t, "peak", sound.Left.Peak(), 0.2, 0.85)

	for beat, at := range song.Beats[:len(song.Beats)-3] { // The last note is held, and dies away.
		heard, level := sound.Left.Between(at+0.02, at+0.16), 0.0
		for _, tonic := range []float64{220, 440, 880} {
			level = max(level, heard.Amplitude(tonic*math.Exp2(float64(song.Lane(beat))/12)))
		}
		measure.Within(t, fmt.Sprint("the level of the charted note on beat ", beat), level, 0.012, 1)
	}
}

func TestBeatingTheBossChangesTheEnding(t *testing.T) {
	sections := render(t, "beaten=1 section=showdown bar=15", 2).Of(engine.Section)
	if len(sections) != 2 || sections[1].Name != "victory" {
		t.Errorf("got %+v", sections)
	}
}
