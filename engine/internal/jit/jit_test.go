//go:build amd64 && (linux || windows)

package jit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"burble/engine/internal/kernel"
	"burble/engine/internal/program"
)

// targets are those that this machine can run.
func targets(t *testing.T) (all []Target) {
	for _, set := range kernel.Sets() {
		for shape := kernel.Wide8; shape < kernel.Shapes && set.Lanes > 0; shape++ {
			all = append(all, Target{shape, set.Lanes, set.Light != nil})
		}
	}
	if all == nil {
		t.Skip("needs AVX2")
	}
	return all
}

func joinable() (ids []kernel.ID) {
	for id, d := range descriptions() {
		if d.Kernel != nil && !d.Totals && !d.PerVoice && !d.ByVector {
			ids = append(ids, kernel.ID(id))
		}
	}
	return ids
}

// randomStage calls kernels on any of the rows before theirs, which keeps more values alive than there are registers.
func randomStage(random *rand.Rand, ids []kernel.ID) *program.Graph {
	const given = 24
	g := &program.Graph{Initial: make([]uint32, given), Constants: []program.Ref{0, 1}}
	g.Initial[0], g.Initial[1] = math.Float32bits(0.25), math.Float32bits(3)
	var readable []program.Place
	for row := range program.Ref(given) {
		readable = append(readable, groupRow(row))
	}
	newRows := func(count int) program.Ref {
		g.Initial = append(g.Initial, make([]uint32, count)...)
		return program.Ref(len(g.Initial) - count)
	}
	for _, id := range ids {
		info := id.Info()
		op := program.Op{Kernel: id, Ins: uint8(info.Inputs), Outs: uint8(info.Outputs), State: newRows(info.States)}
		for i := range info.Inputs {
			op.Places[i] = readable[random.IntN(len(readable))]
		}
		for i := range info.Outputs {
			row := groupRow(newRows(1))
			if op.Places[info.Inputs+i] = row; info.States == 0 && slices.Contains([]kernel.ID{kernel.Add, kernel.Mul, kernel.Min, kernel.SinTurns, kernel.Tanh}, id) {
				readable = append(readable, row) // these keep to numbers, whose bits do not depend on the order of operands
			}
		}
		g.Stages[0].Ops = append(g.Stages[0].Ops, op)
	}
	return g
}

func callKernels(ops []program.Op, rows []kernel.Row, shape kernel.Shape) {
	for _, op := range ops {
		args := kernel.Args{Frames: 1, State: &rows[min(int(op.State), len(rows)-1)]}
		for i, p := range op.Places[:op.Ins+op.Outs] {
			args.Operands[i] = kernel.Flat(&rows[p.Row])
		}
		kernel.Portable.Kernels[op.Kernel][shape](&args)
	}
}

func TestCodeGivesTheBitsOfThePortableKernels(t *testing.T) {
	defer kernel.FlushDenormals().Restore()
	for _, target := range targets(t) {
		for seed := range uint64(8) {
			random := rand.New(rand.NewPCG(seed, 1))
			ids := slices.Concat(joinable(), slices.Repeat([]kernel.ID{kernel.Add, kernel.Mul, kernel.SinTurns}, 20))
			random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
			g := randomStage(random, ids)
			code, err := Compile(g, target)
			if err != nil {
				t.Fatal(err)
			}
			got := make([]kernel.Row, len(g.Initial))
			for row := range got {
				for lane := range kernel.Lanes {
					if got[row][lane] = math.Float32frombits(g.Initial[row]); row >= len(g.Constants) && row < 24 {
						got[row][lane] = 3*random.Float32() - 1
					}
				}
			}
			want, context := slices.Clone(got), &Context{Rows: &got[0]}
			for range 3 {
				Run(code.Advance[0], context)
				callKernels(g.Stages[0].Ops, want, target.Shape)
			}
			runtime.KeepAlive(code)
			if fault := difference(g, got, want); fault != "" {
				t.Fatalf("%+v, seed %d: %s", target, seed, fault)
			}
		}
	}
}

func difference(g *program.Graph, got, want []kernel.Row) string {
	for row := range want {
		for lane, x := range want[row] {
			if y := got[row][lane]; math.Float32bits(x) != math.Float32bits(y) && (x == x || y == y) {
				at := slices.IndexFunc(g.Stages[0].Ops, func(op program.Op) bool { return int(op.State) > row }) - 1
				return fmt.Sprintf("row %d of %s, lane %d is %g, want %g", row, g.Stages[0].Ops[max(at, 0)].Kernel.Info().Name, lane, y, x)
			}
		}
	}
	return ""
}

func TestAGraphThatIsTooBigIsRefused(t *testing.T) {
	g := randomStage(rand.New(rand.NewPCG(1, 1)), slices.Repeat([]kernel.ID{kernel.Add}, mostOps+1))
	if _, err := Compile(g, targets(t)[0]); err != errTooBig {
		t.Errorf("got %v", err)
	}
}
