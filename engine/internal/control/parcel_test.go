package control

import (
	"testing"

	"burble/engine/internal/render"
)

func TestOnlyBatchesOfSetsThatHaveLandedAreReused(t *testing.T) {
	var last *render.Batch
	client := NewHub(testProject(), func(b *render.Batch) error { last = b; return nil }, false).Shared()
	apply := func(lines ...string) *render.Batch {
		if refusals := client.Apply(render.Immediately, parseAll(t, lines...)); refusals != nil {
			t.Fatal(refusals)
		}
		return last
	}
	started, timed := apply("start a car rpm=1"), apply("at bar set a rpm=2")
	started.Landed.Store(true)
	timed.Landed.Store(true)
	first, second := apply("set a rpm=3"), apply("set a rpm=4")
	for i, b := range []*render.Batch{started, timed, first, second} {
		if got := b.Orders[0].Settings[0].Value.Number; got != float64(i+1) {
			t.Errorf("batch %d now sets %v", i+1, got)
		}
	}
	first.Landed.Store(true)
	if third := apply("move a 5 6", "set a rpm=7"); third != first || third.Landed.Load() || len(third.Orders) != 2 {
		t.Errorf("after one has landed, the next is %+v", third)
	}

	moves := parseAll(t, "move a 1 2 3", "set a rpm=8")
	second.Landed.Store(true)
	if allocations := testing.AllocsPerRun(100, func() {
		last.Landed.Store(true)
		client.Apply(render.Immediately, moves)
	}); allocations > 0 {
		t.Errorf("a batch takes %v allocations", allocations)
	}
}
