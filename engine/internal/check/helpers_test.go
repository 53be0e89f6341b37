package check

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine/internal/program"
)

// files makes a folder from names and contents in turn.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return fsys
}

// wav returns a short, silent 16-bit file.
func wav(channels uint16) string {
	data := make([]byte, 256*channels)
	format, _ := binary.Append(nil, binary.LittleEndian, struct {
		Tag, Channels uint16
		Rate, Bytes   uint32
		Align, Bits   uint16
	}{1, channels, 48000, 96000 * uint32(channels), 2 * channels, 16})
	chunk := func(id, body string) string {
		return id + string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + body
	}
	return chunk("RIFF", "WAVE"+chunk("fmt ", string(format))+chunk("data", string(data)))
}

// withSounds returns a project of one patch, with the audio files that the tests name.
func withSounds(text string) fstest.MapFS {
	return files("a.burble", text, "mono.wav", wav(1), "stereo.wav", wav(2), "lines/1.wav", wav(1), "lines/007.WAV", wav(1),
		"steps/stone.wav", wav(1), "steps/mud.wav", wav(2), "tune.mid", midi(), "cut.mid", midi()[:40])
}

func mustLoad(t testing.TB, fsys fstest.MapFS) *Project {
	t.Helper()
	project, problems := Load(fsys, "", nil, "")
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return project
}

func firstEvent(t testing.TB, text string) *Event {
	t.Helper()
	return mustLoad(t, withSounds(text)).Events[0]
}

// printer writes graphs and handlers as text. A node that is reached through itself is "loop".
type printer struct {
	event *Event
	open  map[*Node]bool
}

func printerOf(e *Event) printer { return printer{e, map[*Node]bool{}} }

var kindNames = map[NodeKind]string{
	Gate: "gate", Age: "age", Distance: "distance", BeatSeconds: "beat", BarSeconds: "bar",
	Select: "select", SameText: "same", Random: "random", Choose: "choose",
}

var indexedKindNames = map[NodeKind]string{
	Reading: "reading", Global: "global", Input: "input", Channel: "channel", Argument: "arg", Shuffle: "deck",
}

func showValue(v program.Value) string {
	if v.IsText {
		return "'" + v.Text + "'"
	}
	return fmt.Sprintf("%.4g", v.Number)
}

func (p printer) cell(i int) string {
	if name := p.event.Cells[i].Name; name != "" {
		return name
	}
	return fmt.Sprint("drawn", i-program.BuiltinCells)
}

func (p printer) nodes(nodes ...*Node) string {
	var shown []string
	for _, n := range nodes {
		if n != nil {
			shown = append(shown, p.node(n))
		}
	}
	return strings.Join(shown, " ")
}

func (p printer) node(n *Node) string {
	if p.open[n] {
		return "loop"
	}
	p.open[n] = true
	defer delete(p.open, n)
	name := kindNames[n.Kind]
	switch n.Kind {
	case Constant:
		name = showValue(n.Value)
	case Cell:
		name = p.cell(n.Index)
	case Trigger:
		name = "!" + p.event.Commands[n.Index].Name
	case Apply:
		name = n.Unit.Name
	case File:
		name = fmt.Sprint(n.Bank.Paths)
	default:
		if name == "" {
			name = fmt.Sprint(indexedKindNames[n.Kind], n.Index)
		}
	}
	if len(n.Inputs) == 0 {
		return name
	}
	return name + "(" + p.nodes(n.Inputs...) + ")"
}

func (p printer) statements(body []Statement) string {
	var shown []string
	for _, statement := range body {
		text := fmt.Sprintf("%T", statement)
		switch s := statement.(type) {
		case Assign:
			text = p.cell(s.Cell) + " = " + p.nodes(s.Value, s.Over)
		case If:
			text = "if " + p.node(s.Condition) + " {" + p.statements(s.Then) + "} {" + p.statements(s.Else) + "}"
		case Switch:
			text = "switch " + p.node(s.Index)
			for _, c := range s.Cases {
				text += " {" + p.statements(c) + "}"
			}
		case Play:
			text = "play " + s.Event.Name
			for i, cell := range s.Cells {
				text += " " + s.Event.Cells[cell].Name + ":" + p.node(s.Values[i])
			}
		case Emit:
			text = "emit " + s.Name + "(" + p.nodes(s.Args...) + ")"
		case Stop:
			text = fmt.Sprint("stop ", s.Now)
		case Timed:
			text = fmt.Sprint("at ", s.Grid, " ", p.nodes(s.Within, s.Priority), " {", p.statements(s.Body), "}")
		case Goto:
			text = fmt.Sprint("goto ", s.Grid, " ", p.nodes(s.Section, s.Bar, s.Fade))
		case Finish:
			text = fmt.Sprint("finish ", s.Grid, " ", p.nodes(s.Within, s.Fade))
		case After:
			text = "after " + p.node(s.Seconds) + " {" + p.statements(s.Body) + "}"
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, "; ")
}
