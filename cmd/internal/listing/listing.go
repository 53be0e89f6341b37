// Package listing writes a project's description for a person to read.
package listing

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"burble/engine"
)

// Write lists events, globals, buses and snapshots, with values as a message would give them.
func Write(w io.Writer, d engine.Description) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, event := range d.Events {
		writeEvent(table, "event", "bus", event)
	}
	if len(d.Globals) > 0 {
		fmt.Fprintln(table, "global")
		writeParams(table, d.Globals)
		fmt.Fprintln(table)
	}
	for _, bus := range d.Buses {
		writeEvent(table, "bus", "into", bus)
	}
	for _, s := range d.Snapshots {
		writeHeading(table, "snapshot "+s.Name, s.Doc, []string{"fade " + number(s.Fade, "s")})
		fmt.Fprintln(table)
	}
	table.Flush()
	for line := range strings.Lines(strings.TrimSuffix(text.String(), "\n")) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

func writeEvent(w io.Writer, kind, routing string, e engine.EventInfo) {
	var notes []string
	if e.Oneshot {
		notes = append(notes, "oneshot")
	}
	if e.Piece {
		notes = append(notes, "music")
	}
	if e.Bus != "" {
		notes = append(notes, routing+" "+e.Bus)
	}
	if e.Library {
		notes = append(notes, "library")
	} else if e.File != "" {
		notes = append(notes, e.File)
	}
	writeHeading(w, kind+" "+e.Name, e.Doc, notes)
	writeParams(w, e.Params)
	for _, c := range e.Commands {
		args := make([]string, len(c.Args))
		for i, arg := range c.Args {
			if args[i] = arg.Name; !arg.Required {
				args[i] += " = " + defaultOf(arg)
			}
		}
		fmt.Fprintf(w, "  on %s(%s)  %s\n", c.Name, strings.Join(args, ", "), oneLine(c.Doc))
	}
	for _, track := range e.Tracks {
		fmt.Fprintln(w, "  track", track.Name)
	}
	for _, s := range e.Sections {
		fmt.Fprintf(w, "  section %s %s of %d/%d\n", s.Name, number(s.Bars, "bars"), s.BeatsPerBar, s.BeatUnit)
	}
	fmt.Fprintln(w)
}

func writeHeading(w io.Writer, heading, doc string, notes []string) {
	if len(notes) > 0 {
		heading += " (" + strings.Join(notes, ", ") + ")"
	}
	fmt.Fprintln(w, heading)
	for line := range strings.Lines(doc) {
		fmt.Fprintln(w, " ", oneLine(line))
	}
}

func writeParams(w io.Writer, params []engine.ParamInfo) {
	for _, p := range params {
		allowed := strings.Join(p.Choices, " | ")
		if p.Min != nil {
			allowed = number(*p.Min, p.Unit) + ".." + number(*p.Max, p.Unit)
		}
		fmt.Fprintf(w, "  %s = %s\t%s\t%s\n", p.Name, defaultOf(p), allowed, oneLine(p.Doc))
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func defaultOf(p engine.ParamInfo) string {
	if p.Default.IsText() {
		return strconv.Quote(p.Default.Text())
	}
	return number(p.Default.Number(), p.Unit)
}

// number writes a value that is held in its base unit in the unit that its author used.
func number(x float64, unit string) string {
	switch {
	case (unit == "dB" || unit == "st") && x <= 0:
		unit = ""
	case unit == "dB":
		x = 20 * math.Log10(x)
	case unit == "st":
		x = 12 * math.Log2(x)
	case x == 1 && (unit == "bars" || unit == "beats"):
		unit = strings.TrimSuffix(unit, "s")
	case unit == "%":
		x *= 100
	case unit == "Hz" && x >= 1000:
		x, unit = x/1000, "kHz"
	case unit == "s" && x > 0 && x < 1:
		x, unit = x*1000, "ms"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 7, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + unit
}
