package check

import (
	"math"
	"slices"

	"burble/engine/internal/diag"
	"burble/engine/internal/music"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

func (b *builder) clip(part *music.Part, m material) {
	part.Clip = &music.Clip{Wraps: part.Loop && part.Length == 0, Tail: -1}
	if e := m.named["tail"]; e != nil {
		part.Clip.Tail = b.fixedNumber(b.top, e, timeSpan, "`tail`")
	}
	if part.Clip.Wraps && part.Pickup > 0 {
		b.fail(b.top.at(m), "a clip that loops after a pickup needs its `length`", "say how long one round is: `length: 4bars`")
	}
	at, bank := b.top.at(m.sources[0]), &Bank{}
	name, ok := b.fixedText(m.sources[0], "a clip's file", `write it in quotes: "drums.wav"; choose among clips with sections or `+"`nearest`")
	if ok && b.addFile(at, bank, b.event.patch, name, program.Text(name)) {
		piece := b.event.Piece
		piece.Clips[len(piece.Score.Parts)] = b.clipEvent(at.pos, bank, part.Clip.Wraps)
	}
}

// clipEvent returns the hidden event that plays a file, which all pieces share. Its name holds
// across reloads, and no patch can have it.
func (b *builder) clipEvent(pos diag.Pos, bank *Bank, loop bool) *Event {
	name, looping := "played song", 0.0 // a bank with no files plays the song of its piece
	if len(bank.Paths) > 0 {
		name = "clip " + bank.Paths[0]
	}
	if loop {
		name, looping = "looping "+name, 1
	}
	if b.event.Library {
		name = "library " + name
	}
	if e := b.clips[name]; e != nil {
		return e
	}
	e := &Event{Pos: pos, Handlers: make([][]Statement, program.BuiltinCommands), Declaration: program.Declaration{
		Name: name, File: b.event.File, Library: b.event.Library, Hidden: true, Oneshot: !loop,
		Cells:    append(slices.Clone(instanceCells), newVar("offset", ""), newVar("", "")),
		Commands: slices.Clone(b.event.Commands[:program.BuiltinCommands]),
		Bus:      program.InheritBus, Limit: mostInstances,
	}}
	node := func(kind NodeKind, index int, inputs ...*Node) *Node {
		return &Node{Kind: kind, Pos: pos, Index: index, Inputs: inputs}
	}
	constant := func(x float64) *Node { return &Node{Pos: pos, Value: program.Number(x)} }
	apply := func(name string, inputs ...*Node) *Node {
		return &Node{Kind: Apply, Pos: pos, Unit: unit.Lookup(name), Inputs: inputs}
	}
	file := &Node{Kind: File, Pos: pos, Bank: bank}
	sound := apply("sample", file, constant(1), constant(looping), node(Cell, program.ClipOffset), constant(0))
	gain := apply("sin", apply("*", node(Cell, program.ClipLevel), constant(math.Pi/2))) // a crossfade keeps its power
	for channel := range bank.Channels {
		e.Out = append(e.Out, apply("*", node(Channel, channel, sound), gain))
	}
	b.clips[name], b.clipOrder = e, append(b.clipOrder, e)
	return e
}
