package render_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

const (
	madeEvents  = 3
	madeSignals = 3
	madeIDs     = 12
)

var hole = regexp.MustCompile(`<[a-z]+>`)

// author writes valid patches and scores at random, by the rules.
type author struct {
	*rand.Rand
	temper  temper
	event   int // being written
	signals int // of it that have been written
}

func newAuthor(seed uint64, t temper) *author {
	return &author{Rand: rand.New(rand.NewPCG(seed, uint64(t))), temper: t}
}

// fill fills the holes of a form, with forms that go on for about this depth.
func (a *author) fill(form string, depth int) string {
	return hole.ReplaceAllStringFunc(form, func(found string) string {
		name := strings.Trim(found, "<>")
		byTemper, ok := rules[name]
		if !ok {
			return a.word(name)
		}
		forms := slices.Concat(byTemper[:a.temper+1]...)
		if depth <= 0 {
			forms = forms[:1]
		}
		return a.fill(forms[a.IntN(len(forms))], depth-1)
	})
}

func (a *author) word(name string) string {
	switch name {
	case "fraction":
		return fmt.Sprintf("%.2f", 0.05+0.9*a.Float64())
	case "hertz":
		return fmt.Sprintf("%.1fHz", 60+800*a.Float64())
	case "milliseconds":
		return fmt.Sprintf("%.2fms", 0.1+40*a.Float64()*a.Float64())
	case "signal":
		if a.signals == 0 {
			return "hum"
		}
		return fmt.Sprint("s", a.IntN(a.signals))
	case "loop":
		return fmt.Sprint("s", a.IntN(madeSignals))
	case "event":
		if a.temper == wild && a.IntN(4) == 0 {
			return a.word("any") // which may lead back to this one
		} else if a.event == 0 {
			return "leaf"
		}
		return fmt.Sprint("e", a.IntN(a.event))
	case "any":
		return fmt.Sprint("e", a.IntN(madeEvents))
	case "id":
		return fmt.Sprint("i", a.IntN(madeIDs))
	}
	panic("no rule for <" + name + ">")
}

// patch writes a project with the events e0, e1 and so on.
func (a *author) patch() string {
	text := a.fill(mixerForm, 2) + "event leaf { param f = 300Hz; param a = 1; oneshot; limit 9; out = sine(f) * decay(start, 20ms) * a * 0.02 }\n"
	for a.event = range madeEvents {
		text += fmt.Sprintf("event e%d {\n  hum = sine(f)\n", a.event)
		for a.signals = 0; a.signals < madeSignals; a.signals++ {
			text += fmt.Sprintf("  s%d = %s\n", a.signals, a.fill("<sound>", 1+a.IntN(3)))
		}
		text += a.fill(eventForm+"  out = (<out> + <signal>) * 0.02", 3)
		if a.event == madeEvents-1 {
			text += a.fill("<piece>", 3)
		}
		text += "\n}\n"
	}
	return text
}

// score starts a crowd of one event, so that wide kernels run, and then sends messages in no sensible order.
func (a *author) score(seconds float64, crowd, messages int) string {
	var text strings.Builder
	event := a.word("any")
	for i := range crowd {
		fmt.Fprintf(&text, "%.6f start i%d %s f=%s\n", a.Float64()*seconds/4, i, event, a.word("hertz"))
	}
	for range messages {
		at := a.Float64() * seconds
		for range 1 + a.IntN(2) { // some share a frame
			fmt.Fprintf(&text, "%.6f %s\n", at, a.fill("<message>", 3))
		}
	}
	return text.String()
}

// setup writes a patch and a score for it, at one of several rates.
func (a *author) setup(seconds float64) (s setup, crowd int) {
	crowd = []int{1, 3, 12, 36}[a.IntN(4)]
	return setup{
		patch: a.patch(), score: a.score(seconds, crowd, 40), files: corpusFiles, rate: []int{8000, 22050, 44100, 48000}[a.IntN(4)],
	}, crowd
}
