package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Problem is one error or warning.
type Problem struct {
	Pos     Pos
	Message string
	Hint    string // how to mend it
	Warning bool
}

// List is the problems found in a project. The zero value is empty.
type List []Problem

// Add records an error, unless one is already known at the same place.
func (l *List) Add(pos Pos, message, hint string) {
	l.Append(Problem{Pos: pos, Message: message, Hint: hint})
}

// Warn records something that is legal but unlikely to be meant.
func (l *List) Warn(pos Pos, message, hint string) {
	l.Append(Problem{Pos: pos, Message: message, Hint: hint, Warning: true})
}

// Append records problems. It keeps one more error than is shown, to tell that there were more,
// and counts warnings apart, so that they never crowd out an error.
func (l *List) Append(problems ...Problem) {
	for _, p := range problems {
		alike, known := 0, false
		for _, old := range *l {
			if old.Warning == p.Warning {
				alike++
				known = known || old.Pos == p.Pos && (p.Pos.Line > 0 || old.Message == p.Message)
			}
		}
		if !known && alike <= MaxProblems {
			*l = append(*l, p)
		}
	}
}

// Full reports whether further errors would not be shown.
func (l List) Full() bool { return len(l) > MaxProblems && len(l.errors()) > MaxProblems }

func (l List) errors() List {
	return slices.DeleteFunc(slices.Clone(l), func(p Problem) bool { return p.Warning })
}

// Sort puts the problems in the order of their places.
func (l List) Sort() {
	slices.SortStableFunc(l, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column)
	})
}

// Err returns the list if it holds an error, and nil if it holds only warnings.
func (l List) Err() error {
	if slices.ContainsFunc(l, func(p Problem) bool { return !p.Warning }) {
		return l
	}
	return nil
}

// Error renders the problems, each with its source line and hint, and with no final newline.
func (l List) Error() string {
	shown := l
	if len(l) > MaxProblems && l.Err() != nil {
		shown = l.errors()
	}
	var parts []string
	for _, p := range shown[:min(len(shown), MaxProblems)] {
		parts = append(parts, p.String())
	}
	if len(shown) > MaxProblems {
		parts = append(parts, fmt.Sprintf("there are more: only the first %d are shown", MaxProblems))
	}
	return strings.Join(parts, "\n")
}

func (p Problem) String() string {
	var out strings.Builder
	switch {
	case p.Pos.Line > 0:
		out.WriteString(printable(p.Pos.String()) + ": ")
	case p.Pos.File != "":
		out.WriteString(printable(p.Pos.File) + ": ")
	}
	if p.Warning {
		out.WriteString("warning: ")
	}
	out.WriteString(printable(shorten(p.Message)))
	if p.Pos.Source != "" {
		line, caret := excerpt(p.Pos)
		out.WriteString("\n    " + line + "\n    " + caret)
	}
	if p.Hint != "" {
		out.WriteString("\n    hint: " + printable(shorten(p.Hint)))
	}
	return out.String()
}

// How much of a long source line or message is shown, in characters.
const (
	excerptWidth = 160
	messageWidth = 400
)

// excerpt returns the part of the source line around pos, and a line with a caret under pos.
func excerpt(pos Pos) (line, caret string) {
	// Only the neighbourhood is decoded, since a line may be megabytes long.
	near, skipped := pos.Source, 0
	for ; skipped < pos.Column-2*excerptWidth && near != ""; skipped++ {
		_, size := utf8.DecodeRuneInString(near)
		near = near[size:]
	}
	text := []rune(near[:min(len(near), 4*excerptWidth*utf8.UTFMax)])
	at := max(0, min(pos.Column-1-skipped, len(text)))
	from := max(0, min(at-excerptWidth/2, len(text)-excerptWidth))
	to := min(len(text), from+excerptWidth)
	line = printable(string(text[from:to]))
	caret = strings.Map(func(r rune) rune {
		if r == '\t' {
			return r // it is as wide as the tab above it
		}
		return ' '
	}, string(text[from:at])) + "^"
	if from > 0 {
		line, caret = "..."+line, "   "+caret
	}
	if to < len(text) {
		line += "..."
	}
	return line, caret
}

func shorten(s string) string {
	if text := []rune(s); len(text) > messageWidth {
		return string(text[:messageWidth/2]) + "..." + string(text[len(text)-messageWidth/2:])
	}
	return s
}

// printable keeps a patch's control characters from reaching the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Suggest returns a hint that names the candidate nearest to name, or else the fallback.
func Suggest(name string, candidates []string, fallback string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return "did you mean `" + nearest + "`?"
	}
	return fallback
}
