package render_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"burble/engine/internal/render"
)

// gig is a take that keeps the renderer's own notices.
type gig struct {
	*take
	notices []render.Notice
}

// probe is an instrument that holds its pitch, in units of 10 kHz, on the left and its velocity on the right.
const probe = `
event probe { param freq = A4 smooth 0; param velocity = 1; out = [freq / 10kHz, velocity / 10] * gate }
event tick { oneshot; param level = 0.1; out = [level, 0] * start }
`

func flat(level float64, frames int) []byte {
	return floatWAV(rate, 2, frames, func(int, int) float64 { return level })
}

// counting is a file in which each frame holds its own number, in millionths.
func counting(frames int, sign float64) []byte {
	return floatWAV(rate, 2, frames, func(frame, _ int) float64 { return sign * float64(frame) / 1e6 })
}

func perform(tb testing.TB, patch, score string, files map[string][]byte) *gig {
	tb.Helper()
	return &gig{take: open(tb, setup{patch: patch + probe, score: score, files: files})}
}

func (g *gig) to(seconds float64) *gig {
	var block [2 * render.Block]float32
	for float64(len(g.left)) < seconds*rate {
		g.r.Render(&block)
		for i := range render.Block {
			g.left, g.right = append(g.left, block[2*i]), append(g.right, block[2*i+1])
		}
		for n := (render.Notice{}); g.r.Notice(&n); {
			g.notices = append(g.notices, n)
			g.hub.Deliver(&n)
		}
	}
	g.notes = g.hub.Shared().Take(g.notes)
	return g
}

func describe(n *render.Notice) string {
	words := []string{fmt.Sprint(n.Frame)}
	switch n.Kind {
	case render.Beat:
		words = append(words, fmt.Sprintf("%d.%d", n.Place.Bar, n.Place.Beat))
	case render.Section:
		words = append(words, n.Place.Section)
	case render.Dropped, render.Ended:
		words = append(words, n.Event, n.Reason)
	default:
		words = append(words, n.Tag, n.Reason, n.Name)
	}
	for _, arg := range n.Args[:n.NArgs] {
		if words = append(words, arg.Text); !arg.IsText {
			words = append(words, fmt.Sprintf("%.5g", arg.Number))
		}
	}
	if n.Withdrawn {
		words = append(words, "withdrawn")
	} else if n.Forecast || n.Kind == render.Scheduled {
		words = append(words, fmt.Sprint("due ", n.Due))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (g *gig) told(kind render.NoticeKind, forecasts bool) string {
	var entries []string
	for i := range g.notices {
		if n := &g.notices[i]; n.Kind == kind && n.Forecast == forecasts {
			entries = append(entries, describe(n))
		}
	}
	return strings.Join(entries, ", ")
}

func (g *gig) want(kind render.NoticeKind, want string) *gig {
	g.tb.Helper()
	if got := g.told(kind, false); got != want {
		g.tb.Errorf("\n got %s\nwant %s", got, want)
	}
	return g
}

// changes lists the frames on which the left side jumps, each with its new value in ten thousandths.
func (g *gig) changes() string {
	var entries []string
	last := float32(0)
	for frame, x := range g.left {
		if math.Abs(float64(x-last)) > 5e-4 {
			entries = append(entries, fmt.Sprintf("%d %.0f", frame, 1e4*x))
		}
		last = x
	}
	return strings.Join(entries, ", ")
}

func (g *gig) wantChanges(want string) *gig {
	g.tb.Helper()
	if got := g.changes(); got != want {
		g.tb.Errorf("the sound:\n got %.600s\nwant %s", got, want)
	}
	return g
}

// wantLeft checks the left side on some frames.
func (g *gig) wantLeft(want map[int]float64, tolerance float64) *gig {
	g.tb.Helper()
	for frame, level := range want {
		near(g.tb, fmt.Sprint("frame ", frame), g.left[frame], level, tolerance)
	}
	return g
}
