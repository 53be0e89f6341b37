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
	Message Message
	Line    int    // in the file, from 1
	Caption string // the comment lines directly above it, without their #
}

// Frame returns the frame nearest to the line's time.
func (l ScoreLine) Frame(rate int) int64 { return int64(math.Round(l.Seconds * float64(rate))) }

// ReadScore reads a score and sorts it by time; lines with the same time keep their order. The
// error lists the faulty lines, each as name:line.
func ReadScore(name string, r io.Reader) ([]ScoreLine, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, MaxLine)
	lines.Split(scanLines)
	var (
		score   []ScoreLine
		faults  []error
		caption []string
		number  int
	)
	for len(faults) < maxScoreErrors && lines.Scan() {
		number++
		words, comment, err := split(lines.Text())
		if err == nil && len(words) == 0 {
			caption = extendCaption(caption, comment)
			continue
		}
		line := ScoreLine{Line: number, Caption: strings.Join(caption, "\n")}
		caption = nil
		if err == nil {
			line.Seconds, err = readTime(words[0])
		}
		if err == nil {
			line.Message, err = fromWords(words[1:])
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s:%d: %w", name, number, err))
		}
		score = append(score, line)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		faults = append(faults, fmt.Errorf("%s:%d: the line is longer than %d bytes", name, number+1, MaxLine))
	case err != nil:
		faults = append(faults, fmt.Errorf("%s: %w", name, err))
	case len(faults) == maxScoreErrors:
		faults = append(faults, fmt.Errorf("%s: gave up after %d errors", name, maxScoreErrors))
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	slices.SortStableFunc(score, func(a, b ScoreLine) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return score, nil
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
