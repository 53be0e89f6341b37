package examples

import (
	"fmt"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const platformerBar = 4 * 60 * rate / 144

func TestPlatformerSectionsFollowProgress(t *testing.T) {
	t.Parallel()
	score := "0 start m theme\n"
	for frame := range 600 { // a run of 10 s, as a game reports it
		score += fmt.Sprintf("%f set m progress=%f\n", float64(frame)*gameFrame, float64(frame)/600)
	}
	sound := solo(example(t, "platformer", score+"10.5 set m progress=0.4", 12)).Render(t)
	wantList(t, "sections", sectionsOf(sound), mark{0, "meadow"}, mark{2 * platformerBar, "cave"},
		mark{4 * platformerBar, "cliffs"}, mark{6 * platformerBar, "sprint"}, mark{7 * platformerBar, "cave"})
}

func TestPlatformerStartsAtACheckpoint(t *testing.T) {
	t.Parallel()
	sound := solo(example(t, "platformer", "0 start m theme progress=0.6", 0.1)).Render(t)
	wantList(t, "sections", sectionsOf(sound), mark{0, "cliffs"})
	wantList(t, "melody", struck(sound, "chip_lead"), mark{0, "77"})
}

func TestPlatformerIgnoresAStepOverTheBorderAndBack(t *testing.T) {
	t.Parallel()
	const start = "0 start m theme progress=0.29\n"
	dithered := example(t, "platformer", start+"0.5 set m progress=0.31\n1.6 set m progress=0.29", 3).Render(t)
	if !sameSound(dithered, example(t, "platformer", start, 3).Render(t)) {
		t.Error("the step left a trace")
	}
}

func TestPlatformerVoicesFollowSizeAndEnemies(t *testing.T) {
	t.Parallel()
	level := func(instrument, params string) float64 {
		job := solo(example(t, "platformer", "0 start m theme\n0.1 set m "+params, 1.6), instrument)
		return measure.DB(job.Render(t).Left.Between(0.8, 1.6).RMS())
	}
	small, quiet := level("bass", "size=0"), level("drum_kit", "enemies=0")
	measure.Near(t, "dB of a big hero's bass", level("bass", "size=1")-small, 6, 0.7) // it brightens too
	measure.Near(t, "dB of a mighty one's", level("bass", "size=2")-small, 12, 0.7)
	measure.Within(t, "dB of the drums with one enemy", level("drum_kit", "enemies=1")-quiet, 6, 10)
	measure.Near(t, "with five", level("drum_kit", "enemies=5")-quiet, 18, 0.01)
	measure.Near(t, "with ten", level("drum_kit", "enemies=10")-quiet, 18, 0.01)

	measure.Near(t, "the bass among enemies", level("bass", "enemies=10"), small, 0)
	measure.Near(t, "the drums of a mighty hero", level("drum_kit", "size=2"), quiet, 0)
	measure.Near(t, "the melody with both", level("chip_lead", "size=2 enemies=10"), level("chip_lead", "size=0"), 0)
}

func TestPlatformerSwingsAndHurries(t *testing.T) {
	t.Parallel()
	for hurry, tempo := range []float64{144, 180} {
		melody := struck(solo(example(t, "platformer", fmt.Sprint("0 start m theme hurry=", hurry), 0.7)).Render(t), "chip_lead")
		wantList(t, "melody", melody, mark{0, "72"}, mark{beatFrame(tempo, 0.6), "77"}, mark{beatFrame(tempo, 1.6), "81"})
	}
}

func TestPlatformerEndsWhateverProgressDoes(t *testing.T) {
	t.Parallel()
	for command, ending := range map[string]mark{"win": {beatFrame(144, 2), "flag"}, "lose": {rate / 2, "fallen"}} {
		score := "0 start m theme progress=0.9\n0.5 send m " + command + "\n1 set m progress=0"
		sound := solo(example(t, "platformer", score, 5)).Render(t)
		wantList(t, command, sectionsOf(sound), mark{0, "sprint"}, ending)
		if len(framesOf(sound, engine.Ended, "theme")) != 1 {
			t.Errorf("the piece goes on after %s", command)
		}
	}
}
