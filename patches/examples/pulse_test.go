package examples

import (
	"slices"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const polka = "0 start m polka\n"

func polkaBar(bar int) int64 { return beatFrame(105, 4*float64(bar)) }

func TestPulseShufflesBlocksUnderLongLayers(t *testing.T) {
	t.Parallel()
	const blocks = 12
	var orders [2][]string
	for seed := range orders {
		job := solo(example(t, "pulse", polka, float64(polkaBar(4*blocks-1))/rate))
		job.Seed = uint64(seed)
		sound := job.Render(t)
		checkLongLayers(t, sound)

		plays := map[string]int{}
		for i, block := range sectionsOf(sound) {
			if block.frame != polkaBar(4*i) || i > 0 && block.name == orders[seed][i-1] {
				t.Errorf("block %d is %v, after %v", i, block, orders[seed])
			}
			orders[seed] = append(orders[seed], block.name)
			plays[block.name]++
		}
		measure.Near(t, "blocks", float64(len(orders[seed])), blocks, 0)
		for _, name := range []string{"stroll", "skip", "sneak", "soar"} {
			measure.Near(t, "plays of "+name, float64(plays[name]), blocks/4, 1)
		}
	}
	if slices.Equal(orders[0], orders[1]) {
		t.Error("both seeds give", orders[0])
	}
}

func checkLongLayers(t *testing.T, sound measure.Sound) {
	t.Helper()
	starts, ends := framesOf(sound, engine.Started, "haze"), framesOf(sound, engine.Ended, "haze")
	gaps, last := map[int]bool{}, 0
	for i, end := range ends {
		bar := int((starts[i] + 1) * 105 / (4 * 60 * rate))
		measure.Near(t, "frame of a layer", float64(starts[i]), float64(polkaBar(bar)), 0)
		measure.Within(t, "bars since the last", float64(bar-last), 5, 11)
		measure.Within(t, "its seconds", float64(end-starts[i])/rate, 7, 12.01)
		measure.Within(t, "its peak", sound.Left.Frames(int(starts[i]), int(end)).Peak(), 0.02, 0.2)
		gaps[bar-last], last = true, bar
	}
	if len(gaps) < 2 {
		t.Errorf("layers start at %v, which is not at random", starts)
	}
}

func TestPulseDoublesTheBeatAboveASpeed(t *testing.T) {
	t.Parallel()
	drums := func(score string) measure.Signal {
		return solo(example(t, "pulse", polka+score, 3), "drum_kit").Render(t).Left
	}
	slow := drums("")
	measure.Near(t, "change at the threshold", drums("0 set m speed=8").Minus(slow).Peak(), 0, 0)
	layer := drums("0.5 set m speed=8.1\n2 set m speed=3").Minus(slow)
	measure.Near(t, "before", layer.Between(0, 0.5).Peak(), 0, 0)
	measure.Near(t, "after", layer.Between(2.41, 3).Peak(), 0, 1e-6)
	for sixteenth := 4.0; sixteenth < 14; sixteenth++ {
		at := int(beatFrame(105, sixteenth/4))
		measure.Within(t, "dB by which each sixteenth stands out", measure.DB(layer.Frames(at, at+240).Peak()/layer.Frames(at-240, at).Peak()), 3, 200)
	}
}

func TestPulseStingersTrailTheBar(t *testing.T) {
	t.Parallel()
	// Bar 1 is at 2.2857 s, on a chord of Eb7. The run for a hit starts on its root, and that for a lost ball on its seventh.
	rise, fall := mark{polkaBar(1), "87"}, mark{polkaBar(1), "73"}
	for score, want := range map[string]struct {
		runs    []mark
		dropped int
	}{
		"0.79 send m lost":              {[]mark{fall}, 0},
		"0.78 send m lost":              {nil, 1},
		"0.01 send m hit":               {[]mark{rise}, 0},
		"1 send m lost\n2 send m hit":   {[]mark{rise}, 1},
		"1 send m hit\n1.5 send m hit":  {[]mark{rise, {polkaBar(2), "87"}}, 0},
		"1 send m hit\n1.5 send m lost": {[]mark{rise}, 1},
	} {
		sound := solo(example(t, "pulse", polka+score, 4.7)).Render(t)
		bells, runs := struck(sound, "bell"), []mark(nil)
		for _, frame := range framesOf(sound, engine.Started, "run") {
			runs = append(runs, notesBetween(bells, frame, frame+1)...)
		}
		wantList(t, score, runs, want.runs...)
		measure.Near(t, score+": dropped", float64(len(framesOf(sound, engine.Dropped, "run"))), float64(want.dropped), 0)
	}
}

func TestPulseBouncesAtOnceAndInTune(t *testing.T) {
	t.Parallel()
	bells := struck(solo(example(t, "pulse", polka+"0.1 send m bounce\n0.35 send m bounce\n0.6 send m bounce", 1)).Render(t), "bell")
	measure.Near(t, "bells", float64(len(bells)), 3, 0)
	for i, bell := range bells {
		if aFlatMajor := []string{"80", "84", "87", "92"}; bell.frame != int64(rate/10+i*rate/4) || !slices.Contains(aFlatMajor, bell.name) {
			t.Errorf("bell %d is %v", i, bell)
		}
	}
}

func TestPulseSentryFiresOnTheBar(t *testing.T) {
	t.Parallel()
	const score = polka + "0 start eye sentry\n0.5 set eye near=1\n1 set eye near=0\n1.2 set eye near=1\n5.5 set eye near=0"
	sound := solo(example(t, "pulse", score, 7.5)).Render(t)
	wantList(t, "shots told of", framesOf(sound, engine.Emit, "sentry"), polkaBar(1), polkaBar(2))
	wantList(t, "shots heard", framesOf(sound, engine.Started, "laser"), polkaBar(1), polkaBar(2))
	measure.Near(t, "peak before it sees the ball", sound.Left.Between(0, 0.5).Peak(), 0, 0)
	measure.Within(t, "peak of its warning", sound.Left.Between(2, 2.28).Peak(), 0.01, 0.1)
	measure.Near(t, "peak once the ball has gone", sound.Left.Between(6, 7.5).Peak(), 0, 0)
}

func TestPulseCuesTheGameUnlessItCancels(t *testing.T) {
	t.Parallel()
	sound := solo(example(t, "pulse", polka+"1 at bar cue shot\n3 at bar cue shot\n4 cancel shot", 5)).Render(t)
	var promised []int64
	for _, n := range sound.Of(engine.Scheduled) {
		if !n.Withdrawn {
			promised = append(promised, n.Frame, n.Due)
		}
	}
	wantList(t, "when each cue was promised, and for when", promised, rate, polkaBar(1), 3*rate, polkaBar(2))
	if cues := sound.Of(engine.Cued); len(cues) != 1 || cues[0].Frame != polkaBar(1) || cues[0].Tag != "shot" {
		t.Errorf("cues: %+v", cues)
	}
}
