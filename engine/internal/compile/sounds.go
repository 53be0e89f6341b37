package compile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/program"
	"burble/engine/internal/unit"
)

const (
	// Of a bank with more files than this, such as a game's dialogue, only the heads stay in memory.
	mostResidentFiles = 64
	longestWavetable  = 1 << 21 // frames
)

type bankKey struct {
	bank *check.Bank
	loop bool
}

type wavesKey struct {
	path string
	size float64
}

// loops reports whether a unit plays its file in a loop.
func loops(n *check.Node) bool {
	i := slices.IndexFunc(n.Unit.Inputs, func(in unit.Input) bool { return in.Name == "loop" })
	return i >= 0 && n.Inputs[i].Value.Number != 0
}

// file gives the index of a file in its bank.
func (g *graph) file(n *check.Node) unit.Signal {
	var s unit.Signal
	if len(n.Inputs) == 0 {
		s = g.add(value{rows: newRows(1)})
	} else {
		s = g.derived(n, stepped)
	}
	g.files[s] = n
	return s
}

func (g *graph) bank(file *check.Node) *program.Bank {
	key := bankKey{file.Bank, g.loops[file]}
	if bank := g.banks[key]; bank != nil {
		return bank
	}
	bank := &program.Bank{Keys: map[program.Value]int{}}
	for i, path := range key.bank.Paths {
		sound, err := g.store.Load(key.bank.FS, path, audiofile.Use{Loop: key.loop, Rare: len(key.bank.Paths) > mostResidentFiles})
		if err != nil {
			g.problems.Add(file.Pos, fmt.Sprintf("cannot play %q: %v", path, err), "export the file again")
			break
		}
		bank.Sounds = append(bank.Sounds, sound)
		for _, name := range key.bank.Keys[i] {
			bank.Keys[name] = i
		}
	}
	g.banks[key], g.project.Sounds = bank, append(g.project.Sounds, bank.Sounds...)
	return bank
}

func (g *graph) Sample(s unit.Sample) []unit.Signal {
	file := g.files[s.File]
	o := &op{kind: program.Sample, rate: perSample, index: len(g.event.Players), held: 0b1111}
	o.in = []unit.Signal{s.File, s.Rate, s.Start, s.Restart}
	player := program.Player{Bank: g.bank(file), Loop: s.Loop, Endless: s.Loop || g.values[s.Restart].free}
	for from, signal := range g.sources {
		if signal == s.Start && from.kind == check.Cell {
			player.StartCell = from.index
		}
	}
	g.event.Players = append(g.event.Players, player)
	return g.finish(o, file.Bank.Channels, true).out
}

func (g *graph) Waves(file unit.Signal, size float64, cut func(frames []float32) [][]float32) [][]float32 {
	bank := g.files[file].Bank
	if len(g.files[file].Inputs) > 0 {
		g.Fail("the file of a wavetable cannot be picked as it plays", "name one file, and pick among its waves with `position`")
		return nil
	}
	key := wavesKey{bank.Paths[0], size}
	if known := g.waves[key]; known != nil {
		return known
	}
	frames, err := firstChannel(bank.FS, bank.Paths[0])
	if err != nil {
		g.Fail(fmt.Sprintf("cannot read %q: %v", bank.Paths[0], err), "a wavetable is a short file of single cycles")
		return nil
	}
	g.waves[key] = cut(frames)
	return g.waves[key]
}

func firstChannel(fsys fs.FS, path string) ([]float32, error) {
	info, err := audiofile.Probe(fsys, path)
	if err == nil && info.Frames > longestWavetable {
		err = fmt.Errorf("it is longer than the limit of %d frames", longestWavetable)
	}
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(fsys, path)
	if err != nil {
		return nil, err
	}
	decoder, err := audiofile.NewDecoder(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	frames, buffer := []float32{}, make([]float32, 4096*decoder.Channels)
	for {
		count, err := decoder.Read(buffer)
		for i := range count {
			frames = append(frames, buffer[i*decoder.Channels])
		}
		if errors.Is(err, io.EOF) {
			return frames, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (g *graph) Lookup(tables [][]float32, index, position unit.Signal) unit.Signal {
	o := &op{kind: program.Lookup, rate: perSample, index: len(g.event.Tables), held: 0b11, in: []unit.Signal{index, position}}
	g.event.Tables = append(g.event.Tables, tables)
	return g.finish(o, 1, true).out[0]
}
