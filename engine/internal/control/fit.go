package control

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"burble/engine/internal/program"
	"burble/engine/internal/quantity"
)

var builtinCells = program.InstanceCells()

// anyValue stands in for the cell of an instance that is not known yet.
var anyValue = program.Cell{Required: true}

// fit converts a message's value to what a cell holds. The renderer clamps it to the range.
func fit(v Value, cell *program.Cell) (program.Value, error) {
	switch {
	case !v.IsText() && !fitsSignal(v.number):
		return program.Value{}, notFinite(v.number)
	case len(v.text) > MaxText:
		return program.Value{}, fmt.Errorf("the text has %d bytes; the limit is %d", len(v.text), MaxText)
	case len(cell.Choices) > 0:
		return fitChoice(v, cell.Choices)
	case cell.Default.IsText:
		return fitText(v)
	case !v.IsText():
		return program.Number(v.number), nil
	}
	number, err := fitNumber(v, cell)
	if _, isText := err.(notNumber); isText && cell.Required {
		return program.Text(v.text), nil
	}
	return program.Number(number), err
}

func notFinite(x float64) error {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("%v is not finite", x)
	}
	return fmt.Errorf("%v is too large", x)
}

// fitText lets a whole number serve as text, since Pure Data cannot send 322 as anything else.
func fitText(v Value) (program.Value, error) {
	if v.number != math.Trunc(v.number) {
		return program.Value{}, fmt.Errorf("expected text, not the number %s", v)
	}
	return program.Text(v.Text()), nil
}

// fitChoice takes one of the choices by name, or else by its index.
func fitChoice(v Value, choices []string) (program.Value, error) {
	text := v.Text()
	if i := slices.Index(choices, text); i >= 0 {
		return program.Text(choices[i]), nil
	}
	index, unit, err := readNumber(text)
	if err != nil || unit != quantity.None || v.form == quoted {
		return program.Value{}, unknown("choice", text, "", choices)
	}
	if index != math.Trunc(index) || index < 0 || int(min(index, math.MaxInt32)) >= len(choices) {
		return program.Value{}, fmt.Errorf("there is no choice %s; give a name such as %q, or an index from 0 to %d", text, choices[0], len(choices)-1)
	}
	return program.Text(choices[int(index)]), nil
}

// notNumber refuses text that an argument of no fixed type would take as it is.
type notNumber struct{ error }

func fitNumber(v Value, cell *program.Cell) (float64, error) {
	if v.form == quoted {
		return 0, notNumber{fmt.Errorf("expected a number, not the quoted text %s", show(v.text))}
	}
	number, unit, err := readNumber(v.text)
	if err != nil {
		return 0, unreadable(v.text, err)
	}
	if unit != quantity.None && !compatible(unit, cell) {
		return 0, fmt.Errorf("%s is %s, but it takes %s", v.text, dimension(unit), dimension(cell.Unit))
	}
	return number, nil
}

func unreadable(text string, cause error) error {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%s is too large", show(text))
	case err == nil && !fitsSignal(x):
		return notFinite(x)
	case decimalComma.MatchString(text):
		return notNumber{checkBare(text)}
	case errors.Is(cause, quantity.ErrNotNumber):
		return notNumber{fmt.Errorf("expected a number, not %s", show(text))}
	}
	return notNumber{cause}
}

// compatible reports whether a value written in a unit suits a cell. One that a patch declared with
// a bare number may stand for anything, but a gain or a position is never a frequency or a time.
func compatible(written quantity.Unit, cell *program.Cell) bool {
	if dimension(written) == dimension(cell.Unit) {
		return true
	}
	return cell.Unit == quantity.None && (cell.Required || builtinCells.Param(cell.Name) < 0)
}

func dimension(unit quantity.Unit) string {
	switch unit {
	case quantity.Hertz:
		return "a frequency (Hz, kHz or a note)"
	case quantity.Seconds:
		return "a time (s or ms)"
	case quantity.Beats:
		return "a number of beats"
	case quantity.Bars:
		return "a number of bars"
	}
	return "a plain number or a ratio (dB, st or %)"
}
