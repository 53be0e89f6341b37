package control

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"burble/engine/internal/quantity"
)

// latestTime keeps a time in frames exact as a float64 at any sample rate. It is about 30 years.
const latestTime = 1e9

// ScoreLine is one timed message of a score.
type ScoreLine struct {
	Seconds float64
	Session string // the name after its @; empty for the shared one
	Message Message
	Line    int    // in the file, from 1
	Caption string // the comment lines directly above it, without their #
}

// Frame returns the frame nearest to the line's time.
func (l ScoreLine) Frame(rate int) int64 { return frameAt(l.Seconds, rate) }

func frameAt(seconds float64, rate int) int64 { return int64(math.Round(seconds * float64(rate))) }

// scoreLine is a message or a directive.
type scoreLine struct {
	ScoreLine
	sent      float64 // when the renderer gets it; Seconds, unless it says
	directive *directive
}

// storedLine is read again when its time comes, since a Message is many times the size of its text.
type storedLine struct {
	text   string
	sent   float64
	number int
}

func (s storedLine) read() scoreLine {
	words, _, _ := split(s.text)
	line, _ := readLine(words) // it has been read once
	line.Line = s.number
	return line
}

// Score is a whole score, with its sessions and directives.
type Score struct {
	Recording *Recording   // nil unless it is one
	lines     []storedLine // in the order in which they are sent
}

// Empty reports whether the score has no timed line.
func (s *Score) Empty() bool { return len(s.lines) == 0 }

// LoadScore reads a score for a Playback. The error lists the faulty lines, each as name:line.
func LoadScore(name string, r io.Reader) (*Score, error) {
	score := &Score{}
	var err error
	score.Recording, err = scanScore(name, r, func(line *scoreLine, text string) {
		score.lines = append(score.lines, storedLine{text, line.sent, line.Line})
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(score.lines, func(a, b storedLine) int { return cmp.Compare(a.sent, b.sent) })
	return score, nil
}

// ReadScore lists a score's messages by time; lines with the same time keep their order. Its error is LoadScore's.
func ReadScore(name string, r io.Reader) ([]ScoreLine, error) {
	var messages []ScoreLine
	if _, err := scanScore(name, r, func(line *scoreLine, _ string) {
		if line.directive == nil {
			messages = append(messages, line.ScoreLine)
		}
	}); err != nil {
		return nil, err
	}
	slices.SortStableFunc(messages, func(a, b ScoreLine) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return messages, nil
}

// scanScore visits the timed lines in the order of the file.
func scanScore(name string, r io.Reader, visit func(line *scoreLine, text string)) (recording *Recording, _ error) {
	var (
		faults         []error
		caption        []string
		line           scoreLine
		number         int
		begun, unended bool
	)
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, MaxLine)
	lines.Split(func(data []byte, atEOF bool) (advance int, text []byte, err error) {
		advance, text, err = scanLines(data, atEOF)
		unended = advance == len(text)
		return advance, text, err
	})
	for len(faults) < maxScoreErrors && lines.Scan() {
		number++
		text := lines.Text()
		words, comment, err := split(text)
		if err == nil && len(words) == 0 {
			caption = extendCaption(caption, comment)
			continue
		}
		if line = (scoreLine{}); err == nil {
			line, err = readLine(words)
		}
		line.Line, line.Caption, caption = number, strings.Join(caption, "\n"), nil
		switch {
		case unended && recording != nil && !recording.Whole && !line.is(end):
			continue // a kill or a full disk cut it short, so it may say something else
		case err == nil && line.is(header) && begun:
			err = errors.New("recording must be the first line, and a score holds one")
		case line.is(header):
			recording = line.directive.recording
		}
		if begun = true; err != nil {
			faults = append(faults, fmt.Errorf("%s:%d: %w", name, number, err))
			continue
		}
		recording.note(&line)
		visit(&line, text)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		faults = append(faults, fmt.Errorf("%s:%d: the line is longer than %d bytes", name, number+1, MaxLine))
	case err != nil:
		faults = append(faults, fmt.Errorf("%s: %w", name, err))
	case len(faults) == maxScoreErrors:
		faults = append(faults, fmt.Errorf("%s: gave up after %d errors", name, maxScoreErrors))
	}
	return recording, errors.Join(faults...)
}

func readLine(words []word) (line scoreLine, err error) {
	if line.Seconds, err = readTime(words[0]); err != nil {
		return line, err
	}
	if words, err = line.readSender(words[1:]); err != nil {
		return line, err
	}
	if line.directive, err = readDirective(words); err == nil && line.directive == nil {
		line.Message, err = fromWords(words)
	}
	return line, err
}

// scanLines is bufio.ScanLines, except that a carriage return alone ends a line too, as in a patch.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// extendCaption adds a comment line to a caption. A blank line ends one.
func extendCaption(caption []string, comment string) []string {
	if comment == "" {
		return nil
	}
	return append(caption, strings.TrimSpace(strings.TrimLeft(comment, "#")))
}

func readTime(w word) (float64, error) {
	text := w.value.text
	seconds, unit, err := readNumber(text)
	switch {
	case strings.HasPrefix(text, "//"):
		return 0, errors.New("a comment in a score begins with #, not //")
	case w.named || err != nil || unit != quantity.None && unit != quantity.Seconds:
		return 0, fmt.Errorf("a line begins with its time in seconds, not %s", show(text))
	case seconds < 0 || seconds > latestTime:
		return 0, fmt.Errorf("the time %s is not between 0 and %.0f seconds", text, latestTime)
	}
	return seconds, nil
}
