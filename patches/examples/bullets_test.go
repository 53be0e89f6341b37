package examples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const bullets, budget = 300, 64

func bulletPitch(bullet int) float64 { return 1000 + 8*float64(bullet) }

// swarm has the bullets circle the listener, each at a radius and with a pitch of its own. It moves all on every game frame.
func swarm(seconds float64, radius func(bullet int, time float64) float64) string {
	var score strings.Builder
	dice := rand.New(rand.NewPCG(5, 6)) // bullets that all began on one frame would be in phase
	for time := 0.0; time < seconds; time += gameFrame {
		for i := range bullets {
			ahead, up := math.Sincos(float64(i) + time)
			y, z := radius(i, time)*up, radius(i, time)*ahead
			if time == 0 {
				fmt.Fprintf(&score, "%f start %d bullet pitch=%v y=%f z=%f\n", gameFrame*dice.Float64(), i, bulletPitch(i), y, z)
			} else {
				fmt.Fprintf(&score, "%f move %d 0 %f %f\n", time, i, y, z)
			}
		}
	}
	return score.String()
}

// Sixty-four bullets are near for 1.5 s, and then another sixty-four are.
func TestBulletsThatAreMostAudibleAreRendered(t *testing.T) {
	t.Parallel()
	isNear := func(bullet int, time float64) bool { return bullet < 4*budget && bullet%4 == int(time/1.5) }
	radius := func(bullet int, time float64) float64 {
		if isNear(bullet, time) {
			return 10 + float64(bullet%7)
		}
		return 25 + float64(bullet%7)
	}
	job := example(t, "bullets", swarm(3, radius), 3)
	edit(t, job, "bullets.burble", "(sine(pitch) + rush) * tumble", "sine(pitch)") // so that each keeps to its own pitch
	sound := job.Render(t)
	for _, from := range []float64{0.2, 1.7} {
		heard := sound.Left.Between(from, from+1.25).Spectrum()
		for i := range bullets {
			level := heard.Band(bulletPitch(i)-4, bulletPitch(i)+4) / (0.15 / 2 / radius(i, from))
			if isNear(i, from) {
				measure.Near(t, fmt.Sprint("near bullet ", i, " over the inverse law"), level, 1, 0.02)
			} else {
				measure.Near(t, fmt.Sprint("far bullet ", i, " over the inverse law"), level, 0, 0.01)
			}
		}
	}
	if len(sound.Notifications) != bullets || len(sound.Of(engine.Started)) != bullets {
		t.Errorf("%d notifications: some bullet did not last", len(sound.Notifications))
	}

	e := job.Start(t)
	e.Render(make([]float32, 2*2*rate))
	if s := e.Status(); s.Voices != budget || s.Virtual != bullets-budget || s.Applied < 2*18000 || s.UnknownIDs+s.Dropped+s.Stolen > 0 {
		t.Errorf("after 2 s: %+v", s)
	}
}

// A bullet crosses from left to right, and for part of the way silent events with a priority take all the voices.
func TestBulletsComeBackInTheRightPlace(t *testing.T) {
	score := "0 start b bullet x=-10 z=-5\n"
	for time := gameFrame; time < 2; time += gameFrame {
		score += fmt.Sprintf("%f move b %f 0\n", time, 10*(time-1))
	}
	render := func() measure.Sound {
		job := example(t, "bullets", score, 2)
		job.Patch = "event hog { param level = 0; priority 1; out = noise() * level }"
		edit(t, job, "bullets.burble", "sine(pitch) + rush", "sine(pitch)") // noise has no place to come back to
		return job.Render(t)
	}
	undisturbed := render()
	for i := range budget {
		score += fmt.Sprintf("0.5 start h%d hog\n1.4 stop h%[1]d\n", i)
	}
	crowded := render()
	measure.Near(t, "while virtual", crowded.Left.Between(0.51, 1.4).Peak()+crowded.Right.Between(0.51, 1.4).Peak(), 0, 0)
	for side, pair := range map[string][2]measure.Signal{"left": {crowded.Left, undisturbed.Left}, "right": {crowded.Right, undisturbed.Right}} {
		got, want := pair[0], pair[1]
		measure.Within(t, side+" error after its return", measure.DB(got.Minus(want).Between(1.45, 2).Peak()/want.Between(1.45, 2).Peak()), math.Inf(-1), -40)
		measure.Within(t, side+" largest step as it leaves", got.Between(0.49, 0.52).LargestStep(), 0, 1.01*want.Between(0.49, 0.52).LargestStep())
		measure.Within(t, side+" largest step as it returns", got.Between(1.39, 1.45).LargestStep(), 0, 1.01*want.Between(1.39, 1.45).LargestStep())
	}
}

// The music is far quieter than any bullet, and starts when they hold every voice.
func TestBulletsNeverStealTheMusic(t *testing.T) {
	t.Parallel()
	const music = "0.2 start m theme gain=-40dB\n"
	bass := func(score string) measure.Signal {
		job := example(t, "bullets", score, 2.2)
		edit(t, job, "bullets.burble", "bus shots\n", "bus shots { out = input * 0 }\n") // unheard, yet still audible to the ranking
		return job.Render(t).Left
	}
	alone := bass(music)
	amid := bass(swarm(2.2, func(bullet int, time float64) float64 { return 6 + 5*math.Sin(float64(bullet)+3*time) }) + music)
	measure.Within(t, "the music's peak", alone.Peak(), 1e-3, 1e-2)
	measure.Near(t, "what the bullets change in it", amid.Minus(alone).Peak(), 0, 1e-7)
}

func TestBulletsDoNotClipTheMix(t *testing.T) {
	t.Parallel()
	score := "0 start m theme\n" + swarm(1, func(int, float64) float64 { return 0.5 })
	sound := example(t, "bullets", score, 1).Render(t).Left
	unlimited := example(t, "bullets", score+"0 set bus.master gain=0.01", 1).Render(t).Left
	measure.Within(t, "peak without the limiter", 100*unlimited.Peak(), 2, 20)
	measure.Within(t, "peak", sound.Peak(), 0.8, 0.99)
	// Clipping would hold every sample that is too loud at the ceiling. Turning the mix down leaves few there.
	above := func(s measure.Signal, level float64) (count float64) {
		for _, x := range s.Samples {
			if math.Abs(x) > level {
				count++
			}
		}
		return count
	}
	ceiling := 0.999 * sound.Peak()
	measure.Within(t, "share of the loud samples left at the ceiling", above(sound, ceiling)/above(unlimited, ceiling/100), 0, 0.05)
}
