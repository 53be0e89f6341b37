package examples

import (
	"fmt"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const (
	journey    = "0 start m journey intensity=1\n"
	exploreBar = 2 * rate
)

func TestExploreCombatEntersOnTheNextBarWithAStinger(t *testing.T) {
	t.Parallel()
	for asked, bar := range map[float64]int64{0.01: 1, 2: 1, 2.0001: 2} {
		score := journey + fmt.Sprint(asked, " send m fight\n4.5 send m fight")
		sound := solo(example(t, "explore", score, 6.1)).Render(t)
		wantList(t, "sections", sectionsOf(sound), mark{0, "explore"}, mark{bar * exploreBar, "combat"})
		wantList(t, "stingers", framesOf(sound, engine.Started, "stinger"), bar*exploreBar)
		wantList(t, "the first note of the bass", struck(sound, "bass")[:1], mark{bar * exploreBar, "38"})
	}
	kettle := solo(example(t, "explore", journey+"0.7 send m fight", 2.1), "timpani").Render(t)
	measure.Within(t, "the stinger's first sound", float64(kettle.Left.Onset(0)), exploreBar, exploreBar+1)
}

func TestExploreStingerMarksEachFightOnce(t *testing.T) {
	t.Parallel()
	const score = journey + "1 send m fight\n19 send m relax\n21 send m fight\n23 send m arrive"
	sound := solo(example(t, "explore", score, 33)).Render(t)
	wantList(t, "sections", sectionsOf(sound), mark{0, "explore"}, mark{exploreBar, "combat"},
		mark{10 * exploreBar, "explore"}, mark{11 * exploreBar, "combat"}, mark{12 * exploreBar, "rest"})
	wantList(t, "stingers", framesOf(sound, engine.Started, "stinger"), exploreBar, 11*exploreBar) // combat repeats at bar 9
	if len(framesOf(sound, engine.Ended, "journey")) != 1 {
		t.Error("the piece did not end")
	}
}

func TestExploreRequestTakenBackChangesNothing(t *testing.T) {
	t.Parallel()
	render := func(score string) measure.Sound { return example(t, "explore", journey+score, 4.5).Render(t) }
	straight := render("")
	regretted := render("0.3 send m fight\n1.99998 send m relax") // on the last frame of the bar
	if !sameSound(straight, regretted) || len(straight.Notifications) != len(regretted.Notifications) {
		t.Error("the request left a trace")
	}
	late := render("0.3 send m fight\n2.00002 send m relax")
	measure.Within(t, "first frame changed, when it is too late", float64(late.Left.Minus(straight.Left).Onset(0)), exploreBar, exploreBar+1)
}

func TestExploreLayersFollowIntensity(t *testing.T) {
	t.Parallel()
	intensities := []float64{0, 0.15, 0.45, 0.75}
	for instrument, gains := range map[string][]float64{
		"bass":     {1, 1, 1, 1},
		"drum_kit": {0, 0.5, 1, 1},
		"strings":  {0, 0, 0.5, 1},
		"brass":    {0.5, 0.5, 0.5, 0.75},
	} {
		level := func(intensity float64) float64 {
			job := example(t, "explore", fmt.Sprint("0 start m journey section=combat intensity=", intensity), 0.5)
			edit(t, job, "explore.burble", "play stinger()", "")
			return solo(job, instrument).Render(t).Left.RMS()
		}
		full := level(1)
		measure.Within(t, instrument+" in dB", measure.DB(full), -40, -15)
		for i, intensity := range intensities {
			measure.Near(t, fmt.Sprint(instrument, " at ", intensity), level(intensity)/full, gains[i], 0.001)
		}
	}
}

func TestExploreLayerComesBackInPhase(t *testing.T) {
	t.Parallel()
	bows := func(score string) measure.Signal {
		job := example(t, "explore", score, 3)
		edit(t, job, "explore.burble", " + input.reverb(time: 2.2s) * -12dB", "") // which remembers
		return solo(job, "strings").Render(t).Left
	}
	always, returned := bows(journey), bows("0 start m journey\n1.37 set m intensity=1")
	measure.Near(t, "peak while it is out", returned.Between(0, 1.37).Peak(), 0, 0)
	measure.Near(t, "difference once it is back", returned.Minus(always).Between(2, 3).Peak(), 0, always.Peak()*1e-5)
}

func TestExploreTellsOfEachBeatBeforeItIsHeard(t *testing.T) {
	t.Parallel()
	sound := solo(example(t, "explore", "0 forecast 0.1 beats\n"+journey+"1 send m fight", 4.3)).Render(t)
	var told, heard []int64
	for _, n := range sound.Of(engine.Beat) {
		if !n.Forecast {
			heard = append(heard, n.Frame)
			continue
		}
		told = append(told, n.Due)
		if n.Due > 0 { // nobody knew of the first
			measure.Near(t, "frames of warning", float64(n.Due-n.Frame), rate/10, engine.BlockFrames)
		}
	}
	var beats []int64
	for beat := range 9 {
		beats = append(beats, beatFrame(120, float64(beat)))
	}
	wantList(t, "beats foretold", told, beats...)
	wantList(t, "beats heard", heard, beats...)
}

// The harp's file is played off the grid, as notes cannot be: its second note is 22 of 480 ticks late.
func TestExploreHarpKeepsTheTimingOfItsFile(t *testing.T) {
	t.Parallel()
	harp := struck(solo(example(t, "explore", journey, 0.4)).Render(t), "pluck")
	wantList(t, "notes", harp, mark{0, "50"}, mark{beatFrame(120, (240.0+22)/480), "57"})
}
