package music

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	rate = 48000
	beat = 24000 // frames at 120
	bar  = 4 * beat
)

type entry struct {
	frame int64
	text  string
}

// rig is a stage that writes down what it is told, with the player that tells it.
type rig struct {
	*Player
	t       *testing.T
	frame   int64
	numbers map[Expr]float64
	texts   map[Expr]string
	log     []entry
	marks   []Mark
	voices  []namedVoice
}

type namedVoice struct {
	Voice
	name string
}

func newRig(t *testing.T) *rig {
	return &rig{Player: &Player{}, t: t, numbers: map[Expr]float64{}, texts: map[Expr]string{}}
}

func play(t *testing.T, score *Score) *rig { return newRig(t).start(score, Cue{}) }

func (r *rig) start(score *Score, cue Cue) *rig {
	cue.Rate = rate
	r.Start(score, r, cue, 0)
	return r
}

// until runs all that is due before a frame, as the renderer does ahead of that frame's messages.
func (r *rig) until(frame int64) *rig {
	r.t.Helper()
	for r.Poll(r.frame); r.Next() < frame; {
		r.frame = r.Next()
		if r.Run(r.frame); r.Next() <= r.frame {
			r.t.Fatalf("the player is stuck on frame %d", r.frame)
		}
	}
	r.frame = frame
	return r
}

func (r *rig) note(format string, args ...any) {
	r.log = append(r.log, entry{r.frame, fmt.Sprintf(format, args...)})
}

func (r *rig) Number(e Expr) float64 { return r.numbers[e] }
func (r *rig) Text(e Expr) string    { return r.texts[e] }

func (r *rig) Lead() float64 { return DefaultTempo }

func (r *rig) StartNote(v Voice, _ int, key, velocity, _, level float64) {
	r.voices = append(r.voices, namedVoice{v, fmt.Sprint(key)})
	r.note("on %v%s%s", key, unless1(" velocity", velocity), unless1(" level", level))
}

func unless1(name string, x float64) string {
	if x == 1 {
		return ""
	}
	return fmt.Sprintf("%s %.3g", name, x)
}

func (r *rig) StartClip(v Voice, part int, offset int64, level float64) {
	r.voices = append(r.voices, namedVoice{v, fmt.Sprint("clip", part)})
	r.note("on clip%d+%d%s", part, offset, unless1(" level", level))
}

func (r *rig) each(v Voice, format string, args ...any) {
	for _, named := range r.voices {
		if v.Covers(named.Voice) {
			r.note(format, append([]any{named.name}, args...)...)
		}
	}
}

func (r *rig) Retune(v Voice, key float64) { r.each(v, "retune %s to %v", key) }

func (r *rig) Fade(v Voice, level float64, frames int64) {
	r.each(v, "fade %s to %v in %d", level, frames)
}

func (r *rig) Stop(v Voice) {
	r.each(v, "off %s")
	r.voices = slices.DeleteFunc(r.voices, func(named namedVoice) bool { return v.Covers(named.Voice) })
}

func (r *rig) Mark(m Mark) {
	if r.marks = append(r.marks, m); m.IsSection {
		r.note("section %s", r.score.Sections[m.Section].Name)
	} else {
		r.note("beat %d.%d", m.Bar, m.Beat)
	}
}

func (r *rig) Fault(message, text string, number float64) {
	r.note("fault %s %q %v", message, text, number)
}

// told returns the entries that start with any of some words, each after its frame.
func (r *rig) told(words string) (lines []string) {
	for _, e := range r.log {
		if slices.Contains(strings.Fields(words), strings.Fields(e.text)[0]) {
			lines = append(lines, fmt.Sprint(e.frame, " ", e.text))
		}
	}
	return lines
}

func (r *rig) expect(words string, want ...string) {
	r.t.Helper()
	if got := r.told(words); !slices.Equal(got, want) {
		r.t.Errorf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// path returns the names of the sections that have begun.
func (r *rig) path() (names []string) {
	for _, m := range r.marks {
		if m.IsSection {
			names = append(names, r.score.Sections[m.Section].Name)
		}
	}
	return names
}

func newScore() *Score {
	return &Score{Style: Style{Meter: CommonTime, Key: CMajor}, Tracks: []Track{{Name: "t"}}}
}

// add appends a section. What it returns is good until the next one is added.
func (s *Score) add(name string, bars int, then *Choice, parts ...Part) *Section {
	section := Section{Name: name, Style: s.Style, Length: Tick(bars) * s.Meter.Bar(), Then: then}
	for _, part := range parts {
		section.Parts, s.Parts = append(section.Parts, len(s.Parts)), append(s.Parts, part)
	}
	s.Sections = append(s.Sections, section)
	return &s.Sections[len(s.Sections)-1]
}

func then(section int) *Choice { return &Choice{Section: section} }

func among(kind ChoiceKind, sections ...int) *Choice {
	choice := &Choice{Kind: kind}
	for _, section := range sections {
		choice.Options = append(choice.Options, *then(section))
	}
	return choice
}

func written(text string, pickup Tick) Part {
	notes, length, err := ParseNotes([]string{text}, Whole, pickup)
	if err != nil {
		panic(err)
	}
	part := Part{Length: length, Pickup: pickup}
	part.SetNotes(notes, 1)
	return part
}

func recorded(frames int64, loop bool) Part {
	return Part{Loop: loop, Clip: &Clip{Frames: frames, LoopEnd: frames, Wraps: loop, Tail: -1}}
}

func grid(text string) Grid {
	g, err := ParseGrid(text)
	if err != nil {
		panic(err)
	}
	return g
}
