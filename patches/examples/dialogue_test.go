package examples

import (
	"fmt"
	"math"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const (
	pauseMenu = "%[1]v pause bus.world\n%[1]v set snapshot.paused intensity=1\n" +
		"%[2]v resume bus.world\n%[2]v set snapshot.paused intensity=0\n"
	fadeFrames = rate * 5 / 1000
)

// musicUnder gives what the music adds to a score, and the music alone.
func musicUnder(t *testing.T, score string, seconds float64) (under, alone measure.Signal) {
	const music = "0 start m theme\n"
	render := func(score string) measure.Signal { return example(t, "dialogue", score, seconds).Render(t).Left }
	return render(music + score).Minus(render(score)), render(music)
}

func TestDialogueDucksTheMusicBy12dB(t *testing.T) {
	for _, lines := range []int{1, 2, 3, 8} {
		score := ""
		for i := range lines {
			score += fmt.Sprintf("%f play speak line=%d gain=%f\n", 0.5+0.02*float64(i), i%3+1, 1/math.Sqrt(float64(lines)))
		}
		under, alone := musicUnder(t, score, 3.3)
		drop := func(from, to float64) float64 {
			return measure.DB(under.Between(from, to).RMS() / alone.Between(from, to).RMS())
		}
		measure.Near(t, "before", drop(0.1, 0.5), 0, 0.01)
		for at := 0.62; at < 2; at += 0.02 { // through the gaps between syllables too
			measure.Near(t, fmt.Sprintf("under %d lines at %.2f s", lines, at), drop(at, at+0.02), -12, 0.01)
		}
		measure.Near(t, "after", drop(3, 3.3), 0, 0.01)
		measure.Within(t, "largest step", under.LargestStep(), 0, 1.01*alone.LargestStep())
	}
}

func TestDialoguePauseResumesOnTheSameSample(t *testing.T) {
	const world = "0 start air breeze\n0.1 play speak line=2\n"
	const paused, resumed = 24010, 60051 // neither on a block's edge, nor a whole number of blocks apart
	straight := example(t, "dialogue", world, 2.5).Render(t)
	broken := example(t, "dialogue", world+fmt.Sprintf(pauseMenu, float64(paused)/rate, float64(resumed)/rate), 2.5).Render(t)

	measure.Near(t, "change before the pause", broken.Left.Minus(straight.Left).Frames(0, paused).Peak(), 0, 0)
	measure.Near(t, "sound in the pause", broken.Left.Frames(paused+fadeFrames, resumed).Peak(), 0, 0)
	got, want := broken.Left.Frames(resumed+2*fadeFrames, resumed+rate), straight.Left.Frames(paused+2*fadeFrames, paused+rate)
	// The breeze's slow sweep is worked out on the block grid, which the pause has shifted. One frame's slip would give -20 dB.
	measure.Within(t, "error after the pause", measure.DB(got.Minus(want).RMS()/want.RMS()), math.Inf(-1), -60)
	measure.Within(t, "largest step", broken.Left.LargestStep(), 0, 1.01*straight.Left.LargestStep())

	later := broken.Of(engine.Ended)[0].Frame - straight.Of(engine.Ended)[0].Frame
	measure.Near(t, "how much later the line ends", float64(later), resumed-paused, engine.BlockFrames)
}

func TestDialoguePauseMufflesTheMusic(t *testing.T) {
	under, alone := musicUnder(t, "0.3 play speak\n"+fmt.Sprintf(pauseMenu, 0.5, 2.5), 5.5)
	// The line that was cut short no longer ducks it, so what is left is a two-pole low-pass at 500 Hz.
	for _, hertz := range []float64{110, 550, 2090} {
		change := under.Between(1.6, 2.5).Amplitude(hertz) / alone.Between(1.6, 2.5).Amplitude(hertz)
		measure.Near(t, fmt.Sprint("in the pause, at ", hertz), measure.DB(change), -10*math.Log10(1+math.Pow(hertz/500, 4)), 0.2)
	}
	measure.Near(t, "under the rest of the line", measure.DB(under.Between(2.8, 3.3).RMS()/alone.Between(2.8, 3.3).RMS()), -12, 0.01)
	measure.Near(t, "change at the end", under.Minus(alone).Between(5, 5.5).Peak(), 0, 1e-5)
}

func TestDialoguePauseLeavesTheMenuPlaying(t *testing.T) {
	const blip = "0.5 play menu_blip\n"
	alone := example(t, "dialogue", blip, 1).Render(t).Left
	inPause := example(t, "dialogue", blip+"0 start air breeze\n0 play speak\n0.4 play speak line=2\n"+fmt.Sprintf(pauseMenu, 0.2, 1), 1).Render(t).Left
	measure.Within(t, "the blip", alone.Peak(), 0.1, 1)
	measure.Near(t, "all else in the pause", inPause.Minus(alone).Between(0.21, 1).Peak(), 0, 0)
}
