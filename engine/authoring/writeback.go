package authoring

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"burble/engine/internal/check"
	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
	"burble/engine/internal/syntax"
)

// Edit replaces a range of a file.
type Edit struct {
	File   string
	Range  Range
	Insert string // its lines end in LF
}

// WriteBack returns the smallest edit after which a bus starts with a value in one of its params.
// That of the built-in `gain` is set in `on start`, which is added if need be.
func (b *Blueprint) WriteBack(bus, param string, value float64) (Edit, error) {
	e, _, err := b.find("bus." + bus)
	if err != nil {
		return Edit{}, err
	}
	index := e.Cells.Param(param)
	if index < 0 || e.Cells[index].Default.IsText {
		return Edit{}, fmt.Errorf("the bus %s has no param %q that holds a number", bus, param)
	}
	cell := e.Cells[index]
	if index == program.CellGain {
		cell.Unit = quantity.Decibels
	}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Edit{}, fmt.Errorf("%v cannot be written in a patch", value)
	}
	text, at := literalOf(min(max(value, cell.Min), cell.Max), cell.Unit), b.locate(e.Pos)
	if at.File == "" {
		return b.declareMaster(text)
	}
	source := b.editable(at.File)
	block := sketchNamed(source.Statements, "bus", bus)
	if len(block.Tokens) == 0 {
		return Edit{}, fmt.Errorf("%s has changed, and no longer declares the bus %s", at.File, bus)
	}
	if index == program.CellGain {
		return source.setGain(block, text), nil
	}
	line := sketchNamed(block.Body, "param", param)
	if len(line.Tokens) < 4 {
		return Edit{}, fmt.Errorf("%s has changed, and no longer declares the param %s", at.File, param)
	}
	return source.replace(tokensBefore(line.Tokens[3:], "in", "smooth"), text), nil
}

// declareMaster adds master to the end of the file that has the last bus, or else the first event.
func (b *Blueprint) declareMaster(gain string) (Edit, error) {
	buses := slices.Clone(b.checked.Buses)
	slices.Reverse(buses)
	declared := slices.Concat(buses, b.checked.Events)
	i := slices.IndexFunc(declared, func(e *check.Event) bool { return e.Pos.Line > 0 && !e.Library && !e.Hidden })
	if i < 0 {
		return Edit{}, errors.New("the project has no patch to write master's gain in")
	}
	source := b.editable(b.locate(declared[i].Pos).File)
	last := len(source.Lines) - 1
	end, text := source.position(last+1, math.MaxInt), "\nbus master { on start { gain = "+gain+" } }\n"
	if source.Lines[last] != "" {
		text = "\n" + text
	}
	return Edit{source.file, Range{end, end}, text}, nil
}

// editable is a patch as its tokens.
type editable struct {
	*syntax.Outline
	file   string
	marked bool // a byte order mark counts as its first character
}

func (b *Blueprint) editable(file string) editable {
	return editable{syntax.NewOutline(b.textAt(Location{File: file})), file, strings.HasPrefix(b.draft.Unsaved[file], byteOrderMark)}
}

func (e editable) position(line, column int) Position {
	text := e.Lines[line-1]
	at := Position{line - 1, utf16Length(text[:offsetOfRune(text, column-1)])}
	if e.marked && line == 1 {
		at.Character++
	}
	return at
}

func (e editable) endOf(t syntax.Token) Position {
	return e.position(t.Line, t.Column+utf8.RuneCountInString(t.Text))
}

func (e editable) replace(tokens []syntax.Token, text string) Edit {
	return Edit{e.file, Range{e.position(tokens[0].Line, tokens[0].Column), e.endOf(tokens[len(tokens)-1])}, text}
}

func (e editable) setGain(bus *syntax.Sketch, gain string) Edit {
	start := sketchNamed(bus.Body, "on", "start")
	for _, step := range slices.Backward(start.Body) {
		if step.Word(0) == "gain" && isSignalSketch(step) && len(step.Tokens) > 2 {
			return e.replace(tokensBefore(step.Tokens[2:], "over"), gain)
		}
	}
	if len(start.Tokens) > 0 {
		return e.prepend(start, "gain = "+gain)
	}
	return e.prepend(bus, "on start { gain = "+gain+" }")
}

// prepend makes a statement the first of a body, in the layout that the body has.
func (e editable) prepend(to *syntax.Sketch, statement string) Edit {
	insert := func(at Position, text string) Edit { return Edit{e.file, Range{at, at}, text} }
	last := to.Tokens[len(to.Tokens)-1]
	rest := e.Tokens[slices.Index(e.Tokens, last)+1:]
	if len(rest) < 2 || rest[0].Text != "{" {
		return insert(e.endOf(last), " { "+statement+" }")
	}
	brace, next := rest[0], rest[1]
	switch {
	case next.Line > brace.Line:
		line := e.Lines[next.Line-1]
		indent := line[:offsetOfRune(line, next.Column-1)]
		if next.Text == "}" {
			indent += "  "
		}
		return insert(e.position(brace.Line, math.MaxInt), "\n"+indent+statement)
	case next.Text != "}":
		return insert(e.endOf(brace), " "+statement+";")
	case !next.Spaced:
		statement += " "
	}
	return insert(e.endOf(brace), " "+statement)
}

// literalOf writes a number that is in its base unit as a designer would, to about a part in a thousand.
func literalOf(x float64, unit quantity.Unit) string {
	suffix := unit.String()
	switch {
	case unit == quantity.Decibels && x > 0:
		x = math.Round(2000*math.Log10(x)) / 100
	case unit == quantity.Semitones && x > 0:
		x = math.Round(1200*math.Log2(x)) / 100
	case unit == quantity.Decibels || unit == quantity.Semitones:
		suffix = ""
	case unit == quantity.Percent:
		x *= 100
	case unit == quantity.Hertz && x >= 1000:
		x, suffix = x/1000, "kHz"
	case unit == quantity.Seconds && x < 1:
		x, suffix = x*1000, "ms"
	}
	return plainNumber(x, 4) + suffix
}

// plainNumber rounds to some digits, and writes no exponent and no sign before 0.
func plainNumber(x float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strconv.FormatFloat(cmp.Or(rounded, 0), 'f', -1, 64)
}
