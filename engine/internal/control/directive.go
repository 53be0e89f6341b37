package control

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"burble/engine/internal/program"
)

// recordingFormat is raised only for a change that an older release would misread.
const recordingFormat = 1

// The directives: what a score can say and a client cannot.
const (
	header = "recording" // format= rate= seed= project= release=
	leave  = "leave"     // the session closes
	budget = "voices"    // N or all
	fade   = "fade"      // the output fades for good
	mark   = "mark"      // KIND ...: something happened that the score does not hold
	end    = "end"       // the recording is whole, and this long
)

// The kinds of mark.
const (
	markReload  = "reload"
	MarkUpload  = "upload"
	markStarved = "starved"
	markOmitted = "omitted"
)

// directive is a line of a score that is not a message.
type directive struct {
	name      string
	voices    int    // of a budget; 0 for all
	kind      string // of a mark
	recording *Recording
}

// Recording describes the run that a score was recorded from.
type Recording struct {
	Rate    int
	Seed    uint64
	Project string // its hash
	Release string // of the program that recorded it

	Seconds float64 // its length, or if it is not Whole the time of its last line
	Whole   bool    // it was not cut off

	// Mark is the first thing that the score could not hold: "reload", "upload", "starved" or "omitted".
	// It is empty if there was none.
	Mark        string
	MarkSeconds float64
}

// readDirective returns nil if the words are not one.
func readDirective(words []word) (d *directive, err error) {
	if len(words) == 0 || words[0].named {
		return nil, nil
	}
	name, rest := words[0].value.text, words[1:]
	switch name {
	case header:
		d = &directive{name: name}
		d.recording, err = readHeader(rest)
	case budget:
		d = &directive{name: name}
		d.voices, err = readBudget(rest)
	case mark:
		if len(rest) == 0 || rest[0].named || rest[0].value.text == "" {
			return nil, errors.New("the kind is missing; write mark KIND")
		}
		d = &directive{name: name, kind: rest[0].value.text}
	case leave, fade, end:
		if d = (&directive{name: name}); len(rest) > 0 {
			err = fmt.Errorf("unexpected %s after %s", show(rest[0].value.text), name)
		}
	}
	return d, err
}

func readBudget(words []word) (int, error) {
	if len(words) == 1 && !words[0].named {
		text := words[0].value.text
		if voices, err := strconv.Atoi(text); text == "all" || err == nil && voices >= 1 && voices <= program.MaxVoices {
			return voices, nil
		}
	}
	return 0, fmt.Errorf("write voices N, from 1 to %d, or voices all", program.MaxVoices)
}

// readHeader passes over the names that it does not know, which a later release may add.
func readHeader(words []word) (*Recording, error) {
	r, format := &Recording{}, uint64(0)
	for _, w := range words {
		var number uint64
		var err error
		switch text := w.value.text; w.name {
		case "":
			return nil, fmt.Errorf("expected name=value with no spaces, not %s", show(text))
		case "format":
			format, err = strconv.ParseUint(text, 10, 31)
		case "rate":
			number, err = strconv.ParseUint(text, 10, 31)
			r.Rate = int(number)
		case "seed":
			r.Seed, err = strconv.ParseUint(text, 10, 64)
		case "project":
			r.Project = text
		case "release":
			r.Release = text
		}
		if err != nil {
			return nil, fmt.Errorf("%s takes a whole number, not %s", w.name, show(w.value.text))
		}
	}
	switch {
	case format > recordingFormat:
		return nil, fmt.Errorf("this recording has format %d, and this release reads up to %d: use a later one", format, recordingFormat)
	case format == 0 || r.Rate == 0:
		return nil, errors.New("write recording format=1 rate=HZ [seed=N] [project=HASH]")
	}
	return r, nil
}

func (r *Recording) header() string {
	return fmt.Sprintf("%s format=%d rate=%d seed=%d project=%s release=%s",
		header, recordingFormat, r.Rate, r.Seed, quoteIfNeeded(r.Project), quoteIfNeeded(r.Release))
}

// readSender takes `@SESSION` and `sent=SECONDS` from the front of a line's words.
func (l *scoreLine) readSender(words []word) (rest []word, err error) {
	if len(words) > 0 && !words[0].named && strings.HasPrefix(words[0].value.text, "@") {
		if l.Session, words = words[0].value.text[1:], words[1:]; l.Session == "" || len(l.Session) > MaxID {
			return nil, fmt.Errorf("write @SESSION, with a name of 1 to %d bytes", MaxID)
		}
	}
	if l.sent = l.Seconds; len(words) == 0 || words[0].name != "sent" {
		return words, nil
	}
	if l.sent, err = readTime(word{value: words[0].value}); err != nil || l.sent > l.Seconds {
		return nil, fmt.Errorf("sent takes a time in seconds, no later than that of its line, not %s", show(words[0].value.text))
	}
	return words[1:], nil
}

func (l *scoreLine) is(directive string) bool {
	return l.directive != nil && l.directive.name == directive
}

// note takes in what a line says of the recording, if there is one.
func (r *Recording) note(line *scoreLine) {
	switch {
	case r == nil:
	case line.is(end):
		r.Whole, r.Seconds = true, line.Seconds
	case !r.Whole:
		r.Seconds = max(r.Seconds, line.sent)
	}
	if r != nil && line.is(mark) && (r.Mark == "" || line.sent < r.MarkSeconds) {
		r.Mark, r.MarkSeconds = line.directive.kind, line.sent
	}
}
