package music

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NotationError is a fault in written notes or chords.
type NotationError struct {
	Line, Offset  int // which of the texts, and how many characters into it
	Message, Hint string
}

func (e *NotationError) Error() string { return e.Message }

// step is a word, a [ ] of steps that share its time, or a stack of steps that sound together.
type step struct {
	word         string
	line, offset int
	steps        []step
	marks        string // the velocity and chance of a [ ]
	stacked      bool
	repeats      int
}

const (
	deepestNotation = 16
	mostRepeats     = 64
)

// notationReader cuts one text into bars.
type notationReader struct {
	text         string
	line, offset int
	bars         []step
}

func (r *notationReader) fail(offset int, message, hint string) {
	panic(&NotationError{r.line, offset, fmt.Sprintf("bar %d: %s", len(r.bars)+1, message), hint})
}

// recoverNotation turns the panic that leaves a faulty text into an error.
func recoverNotation(err **NotationError) {
	if failure := recover(); failure != nil {
		fault, ours := failure.(*NotationError)
		if !ours {
			panic(failure)
		}
		*err = fault
	}
}

func (r *notationReader) take(bytes int) string {
	taken := r.text[:bytes]
	r.text, r.offset = r.text[bytes:], r.offset+utf8.RuneCountInString(taken)
	return taken
}

// peek skips white space, and returns the next byte or 0.
func (r *notationReader) peek() byte {
	r.take(len(r.text) - len(strings.TrimLeftFunc(r.text, unicode.IsSpace)))
	if r.text == "" {
		return 0
	}
	return max(r.text[0], 1)
}

// readBars reads texts that follow one another. A bar line may also stand at either end of one.
func readBars(texts []string) []step {
	r := notationReader{}
	for i, text := range texts {
		r.text, r.line, r.offset = text, i, 0
		if r.peek() == '|' {
			r.take(1)
		}
		for first := true; first || r.peek() != 0; first = false {
			bar := r.sequence(0)
			switch {
			case r.peek() == ']':
				r.fail(r.offset, "this `]` closes nothing", "remove it, or add the missing `[`")
			case len(bar.steps) == 0:
				r.fail(r.offset, "this bar is empty", "write `~` for a bar of rest")
			case len(r.bars) == MaxBars:
				r.fail(r.offset, fmt.Sprintf("there are more bars than the limit of %d", MaxBars), "split the part")
			case r.peek() == '|':
				r.take(1)
			}
			r.bars = append(r.bars, bar)
		}
	}
	return r.bars
}

func (r *notationReader) sequence(depth int) step {
	sequence := step{line: r.line, offset: r.offset, repeats: 1}
	for next := r.peek(); next != 0 && next != '|' && next != ']'; next = r.peek() {
		stack := step{stacked: true, repeats: 1, steps: []step{r.step(depth)}}
		for r.peek() == ',' {
			r.take(1)
			stack.steps = append(stack.steps, r.step(depth))
		}
		if len(stack.steps) == 1 {
			stack = stack.steps[0]
		}
		sequence.steps = append(sequence.steps, stack)
	}
	return sequence
}

func (r *notationReader) step(depth int) step {
	next := r.peek()
	s := step{line: r.line, offset: r.offset, repeats: 1}
	if next == '[' {
		if depth == deepestNotation {
			r.fail(s.offset, fmt.Sprintf("brackets are nested deeper than the limit of %d", deepestNotation), "use fewer")
		}
		r.take(1)
		if s.steps = r.sequence(depth + 1).steps; r.peek() != ']' {
			r.fail(s.offset, "this `[` is never closed", "add the missing `]` before the end of the bar")
		} else if len(s.steps) == 0 {
			r.fail(s.offset, "these brackets are empty", "write `~` for a rest")
		}
		if r.take(1); strings.IndexAny(r.text, "@?") == 0 {
			s.marks = r.word()
		}
	} else if s.word = r.word(); s.word == "" {
		r.fail(s.offset, "a note is missing here", "a comma stands between the notes of a chord: C4,E4,G4")
	}
	if strings.HasPrefix(r.text, "*") {
		r.take(1)
		if s.repeats, _ = strconv.Atoi(r.word()); s.repeats < 1 || s.repeats > mostRepeats {
			r.fail(s.offset, fmt.Sprintf("`*` needs a whole number from 1 to %d", mostRepeats), "C4*3 plays a note three times in its step")
		}
	}
	return s
}

var decimalComma = regexp.MustCompile(`^[@?]0,\d`)

func (r *notationReader) word() string {
	end := strings.IndexFunc(r.text, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("[]|,*", c) })
	if end < 0 {
		end = len(r.text)
	}
	if word := r.text[:end]; decimalComma.MatchString(r.text[max(end-2, 0):min(end+2, len(r.text))]) { // or the digits would join the chord, as a note
		r.fail(r.offset, "`"+word+",` has a decimal comma", "write a point: C4@0.5, not C4@0,5")
	}
	return r.take(end)
}

// placed is a word with its time.
type placed struct {
	*step
	bar        int
	start, end Tick
	groups     []*step // those around it that have marks
}

func (p placed) fail(message, hint string) {
	panic(&NotationError{p.line, p.offset, fmt.Sprintf("bar %d: %s", p.bar+1, message), hint})
}

// layout gives the words of some bars their times, and joins each `_` to what it holds.
type layout struct {
	words  []placed
	bar    int
	steps  int
	groups []*step
}

// layOut returns the words in order of time, and the length. With a pickup, the first bar is that long and lies before 0.
func layOut(texts []string, bar, pickup Tick) ([]placed, Tick) {
	var l layout
	var open []int
	start := -pickup
	bars := readBars(texts)
	for i := range bars {
		end := start + bar
		if start < 0 {
			end = 0
		}
		l.bar = i
		open, start = l.place(&bars[i], start, end, open), end
	}
	slices.SortStableFunc(l.words, func(a, b placed) int { return cmp.Compare(a.start, b.start) })
	return l.words, start
}

// place takes the words that sound up to start, and returns those that sound up to end.
func (l *layout) place(s *step, start, end Tick, open []int) []int {
	share := func(from, to Tick, i, count int) Tick { return from + (to-from)*Tick(i)/Tick(count) }
	if outer := l.groups; s.marks != "" {
		l.groups = append(slices.Clip(outer), s)
		defer func() { l.groups = outer }()
	}
	for round := range s.repeats {
		from, to := share(start, end, round, s.repeats), share(start, end, round+1, s.repeats)
		here := placed{s, l.bar, from, to, l.groups}
		if l.steps += 1 + len(open); l.steps > 8*MaxNotes || len(l.words) >= MaxNotes {
			here.fail(fmt.Sprintf("there are more notes than the limit of %d", MaxNotes), "split the part")
		}
		switch {
		case s.word == "_" && len(l.words) == 0:
			here.fail("this `_` has no note before it to hold", "write `~` for a rest")
		case s.word == "_":
			for _, i := range open {
				l.words[i].end = to
			}
		case s.word != "":
			open, l.words = []int{len(l.words)}, append(l.words, here)
		case s.stacked:
			var all []int
			for i := range s.steps {
				all = append(all, l.place(&s.steps[i], from, to, open)...)
			}
			open = all
		default:
			for i := range s.steps {
				open = l.place(&s.steps[i], share(from, to, i, len(s.steps)), share(from, to, i+1, len(s.steps)), open)
			}
		}
	}
	return open
}
