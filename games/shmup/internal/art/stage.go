package art

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
)

// A particle is a spark, a ring that grows, or words that drift. It is a function of the time since its birth.
type particle struct {
	at, velocity vec
	born, life   float64
	colour       Colour
	ring         float64
	words        string
}

// A Stage draws a game in progress.
type Stage struct {
	world     *rules.World
	backdrop  *Backdrop
	particles []particle
	shaken    float64 // until when
}

// NewStage prepares to draw a world.
func NewStage(w *rules.World) *Stage { return &Stage{world: w, backdrop: NewBackdrop(w.Level.Song)} }

// Show adds the sparks of what has just happened.
func (s *Stage) Show(events []rules.Event) {
	now := s.world.Time
	s.particles = slices.DeleteFunc(s.particles, func(p particle) bool { return now > p.born+p.life })
	for _, e := range events {
		at, colour, size := e.Thing.At, kindColours[e.Thing.Kind], e.Thing.Radius
		switch e.What {
		case rules.Arrived:
			s.add(particle{at: at, life: 0.3, colour: colour, ring: size * 3})
		case rules.Struck:
			s.burst(at.Plus(xy(-size, 0), 1), 3, 160, White)
		case rules.Killed:
			s.burst(at, int(size*1.5), 200+size*7, colour)
			s.add(particle{at: at, life: 0.4, colour: colour, ring: size * 4})
			s.say(at, fmt.Sprint(e.Points), White.Times(0.7))
			s.shaken = max(s.shaken, now+(size-20)/70)
		case rules.Collected:
			s.burst(at, 10, 150, Gold)
			if e.Thing.Kind == level.Gem {
				s.say(at, fmt.Sprint(e.Points), Gold)
			} else {
				s.say(at, string(e.Thing.Kind), Gold)
			}
		case rules.Deflected:
			s.burst(at, 24, 300, Gold)
		case rules.Died:
			s.burst(at, 70, 480, Cyan)
			s.add(particle{at: at, life: 0.6, colour: Red, ring: 220})
			s.say(at, fmt.Sprint(e.Points), Red)
			s.shaken = now + 0.45
		case rules.OffBeat:
			s.say(at, s.verdict(), Grey)
		case rules.GrooveRose:
			s.say(at, fmt.Sprint("groove ×", s.world.Player.Multiplier()), Cyan)
		case rules.BossStruck:
			s.shaken = max(s.shaken, now+0.18)
		}
	}
}

func (s *Stage) verdict() string {
	if s.world.Beat < math.Round(s.world.Beat) {
		return "early"
	}
	return "late"
}

func (s *Stage) add(p particle) {
	p.born = s.world.Time
	s.particles = append(s.particles, p)
}

func (s *Stage) say(at vec, words string, colour Colour) {
	s.add(particle{at: at.Plus(xy(0, -30), 1), velocity: xy(0, -70), life: 0.8, colour: colour, words: words})
}

func (s *Stage) burst(at vec, sparks int, speed float64, colour Colour) {
	for range sparks {
		s.add(particle{at: at, velocity: rules.Polar(speed*(0.2+rand.Float64()), rand.Float64()*2*math.Pi), life: 0.3 + 0.5*rand.Float64(), colour: colour})
	}
}

// Draw draws the frame.
func (s *Stage) Draw(c *Canvas) {
	w := s.world
	s.backdrop.Draw(c, w.Time)
	s.backdrop.Score(c, w.Time)
	c.offset = rules.Polar(22*max(0, s.shaken-w.Time), w.Time*130)
	drawThings(c, w)
	for _, p := range s.particles {
		age := w.Time - p.born
		at, colour := p.at.Plus(p.velocity, (1-math.Exp(-4*age))/4), p.colour.Times(1-age/p.life)
		switch {
		case p.words != "":
			c.Text(p.words, at.X, at.Y, 10, Centre, colour.Times(1.5))
		case p.ring > 0:
			c.ring(at, p.ring*math.Sqrt(age/p.life), colour)
		default:
			c.Line(at, at.Plus(p.velocity, 0.04*math.Exp(-3*age)), 1.8, colour)
		}
	}
	c.offset = vec{}
	drawHUD(c, w)
}
