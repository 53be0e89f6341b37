package examples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

var surfaces = []string{"stone", "gravel", "wood"}

// takes holds the example's files as they sound at the centre, by names such as "wood/2".
type takes map[string]measure.Signal

func loadTakes(t *testing.T) takes {
	var names []string
	job := example(t, "footsteps", "", 4.5)
	for _, surface := range surfaces {
		for _, take := range "123" {
			name := surface + "/" + string(take)
			job.Score += fmt.Sprintf("%f play raw file=%s.wav\n", 0.5*float64(len(names)), name)
			names = append(names, name)
		}
	}
	job.Patch = `event raw { param file = "wood/1.wav"; oneshot; out = sample(file) }`
	all, sound := takes{}, job.Render(t).Left
	for i, name := range names {
		all[name] = sound.Between(0.5*float64(i), 0.5*float64(i+1))
	}
	return all
}

// footfall is a take at some pitch and gain.
type footfall struct {
	take                      string
	semitones, gain, likeness float64
}

// match compares the start of a sound with a take that is resampled in straight lines.
func (all takes) match(sound measure.Signal, take string, semitones float64) footfall {
	source, ratio := all[take].Samples, math.Exp2(semitones/12)
	played := measure.Generate(rate, float64(len(sound.Samples))/rate, func(time float64) float64 {
		whole, part := math.Modf(time * rate * ratio)
		return source[int(whole)]*(1-part) + source[int(whole)+1]*part
	})
	return footfall{take, semitones, sound.RMS() / played.RMS(), sound.Correlation(played)}
}

// recognise finds what a sound starts with, and fails unless it plays on as that for some seconds.
func (all takes) recognise(t *testing.T, sound measure.Signal, seconds float64) (best footfall) {
	t.Helper()
	try := func(seconds float64, take string, from, to, step float64) {
		for semitones := from; semitones <= to; semitones += step {
			if f := all.match(sound.Between(0, seconds), take, semitones); f.likeness > best.likeness {
				best = f
			}
		}
	}
	for take := range all {
		try(0.005, take, -1.5, 1.5, 0.05)
	}
	for _, closer := range []struct{ seconds, span float64 }{{0.02, 0.1}, {seconds, 0.01}} {
		best.likeness = 0
		try(closer.seconds, best.take, best.semitones-closer.span, best.semitones+closer.span, closer.span/20)
	}
	if best.likeness < 0.99 {
		t.Fatalf("it is like none of the takes: the nearest is %+v", best)
	}
	return best
}

func TestFootstepsVaryBySurfaceTakeAndPitch(t *testing.T) {
	const steps, stride = 45, 0.4
	dice := rand.New(rand.NewPCG(3, 4))
	ground, forces := make([]string, steps), make([]float64, steps)
	score := "0 start w walker\n"
	for i := range steps {
		ground[i], forces[i] = surfaces[i/4%3], 0.3+0.7*dice.Float64()
		score += fmt.Sprintf("%f send w step %s %f\n", stride*float64(i), ground[i], forces[i])
	}
	sound, all := example(t, "footsteps", score, steps*stride).Render(t).Left, loadTakes(t)

	var heard []string
	var pitches []float64
	for i := range steps {
		step := all.recognise(t, sound.Between(stride*float64(i), stride*float64(i+1)), 0.08)
		if !strings.HasPrefix(step.take, ground[i]) || i > 0 && step.take == heard[i-1] {
			t.Errorf("step %d, on %s, played %s after %v", i, ground[i], step.take, heard)
		}
		measure.Near(t, "gain", step.gain/forces[i], 1, 0.06)
		heard, pitches = append(heard, step.take), append(pitches, step.semitones)
	}
	if slices.Sort(heard); len(slices.Compact(heard)) != len(all) {
		t.Error("some take was never played")
	}
	measure.Within(t, "lowest pitch in semitones", slices.Min(pitches), -1.01, -0.7)
	measure.Within(t, "highest pitch in semitones", slices.Max(pitches), 0.7, 1.01)
}

// If the second step adds exactly one take, then it has taken nothing from the first.
func TestFootstepsOverlap(t *testing.T) {
	const first = "0 start w walker\n0 send w step gravel\n"
	alone := example(t, "footsteps", first, 0.5).Render(t).Left
	both := example(t, "footsteps", first+"0.02 send w step gravel", 0.5).Render(t).Left
	added := both.Minus(alone).Between(0.02, 0.5)
	measure.Within(t, "the first step under the second", alone.Between(0.02, 0.1).RMS()/added.Between(0, 0.08).RMS(), 0.3, 3)
	loadTakes(t).recognise(t, added, 0.08)
}

func TestFootstepsReportAnUnknownSurface(t *testing.T) {
	sound := example(t, "footsteps", "0 start w walker\n0.1 send w step ice\n0.5 send w step wood", 1).Render(t)
	if faults := sound.Of(engine.Error); len(faults) != 1 || !strings.Contains(faults[0].Message, "ice") {
		t.Errorf("the errors are %v", faults)
	}
	measure.Within(t, "the next step", sound.Left.Between(0.5, 1).Peak(), 0.1, 1)
}
