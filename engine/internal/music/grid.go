package music

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"burble/engine/internal/quantity"
)

// GridKind says what a grid counts.
type GridKind uint8

// The kinds of grid.
const (
	Now      GridKind = iota
	Beats             // from the start of the section
	Bars              // likewise
	Fraction          // of a whole note, from the start of each bar
	End               // of the section; with no sections, of the bar
)

// Grid is a set of lines in musical time: one every Count/Per of its kind. The zero value is `now`.
type Grid struct {
	Kind       GridKind
	Count, Per int32
}

// The usual grids.
var (
	EveryBeat = Grid{Beats, 1, 1}
	EveryBar  = Grid{Bars, 1, 1}
)

const (
	mostInGrid = 10_000
	finestGrid = 256
	gridParts  = 1000 // of a beat or bar, for a count such as 0.5
)

// GridHelp lists the ways to write a grid.
const GridHelp = "write now, beat, bar, end, a note such as 1/8, or a length such as 2beats or 4bars"

// ParseGrid reads a grid as messages and patches write it, in any letter case.
func ParseGrid(text string) (Grid, error) {
	switch strings.ToLower(text) {
	case "now":
		return Grid{}, nil
	case "beat":
		return EveryBeat, nil
	case "bar":
		return EveryBar, nil
	case "end":
		return Grid{Kind: End}, nil
	}
	if above, below, found := strings.Cut(text, "/"); found {
		count, _ := strconv.Atoi(above)
		per, _ := strconv.Atoi(below)
		if count >= 1 && count <= finestGrid && per >= 1 && per <= finestGrid {
			return Grid{Fraction, int32(count), int32(per)}, nil
		}
	}
	if count, unit, err := quantity.Parse(text); err == nil && count >= 1.0/64 && count <= mostInGrid {
		g := Grid{Beats, int32(count), 1}
		if count != math.Floor(count) {
			g.Count, g.Per = int32(math.Round(count*gridParts)), gridParts
		}
		switch unit {
		case quantity.Bars:
			g.Kind = Bars
			return g, nil
		case quantity.Beats:
			return g, nil
		}
	}
	return Grid{}, fmt.Errorf("%.40q is not a grid; %s", text, GridHelp)
}

// String returns text that ParseGrid reads back.
func (g Grid) String() string {
	switch {
	case g.Kind == Now:
		return "now"
	case g.Kind == End:
		return "end"
	case g == EveryBeat:
		return "beat"
	case g == EveryBar:
		return "bar"
	case g.Kind == Fraction:
		return fmt.Sprintf("%d/%d", g.Count, g.Per)
	case g.Kind == Beats:
		return fmt.Sprintf("%gbeats", float64(g.Count)/float64(g.Per))
	}
	return fmt.Sprintf("%gbars", float64(g.Count)/float64(g.Per))
}

// Length returns the distance between two lines, or 0 for `now` and `end`.
func (g Grid) Length(m Meter) Tick {
	var unit Tick
	switch g.Kind {
	case Beats:
		unit = m.Beat()
	case Bars:
		unit = m.Bar()
	case Fraction:
		unit = Whole
	default:
		return 0
	}
	return unit * Tick(g.Count) / Tick(g.Per)
}
