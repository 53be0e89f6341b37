package render_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"burble/engine/internal/render"
)

func TestLookingAllocatesNothingAndChangesNothing(t *testing.T) {
	s := setup{
		patch: everything(0) + "\nbus spare", files: levels, score: randomScore(rand.New(rand.NewPCG(2, 2)), 2),
		configure: func(c *render.Config) { c.Drain = nil },
	}
	k, unseen := open(t, s), open(t, s)
	k.r.AddScope("master", render.NewTap(rate))
	var census render.Census
	var block, want [2 * render.Block]float32
	tracks, loads := 0, 0
	for round := range 60 {
		k.r.RequestInspection(census, true)
		k.r.Monitor(render.Monitoring{Muted: []string{"spare"}[:round%2]})
		warm, same := true, true
		if allocations := testing.AllocsPerRun(1, func() {
			for i := 0; i < 25 && !warm; i++ {
				k.r.Render(&block)
				unseen.r.Render(&want)
				same = same && block == want
			}
			warm = false
		}); allocations != 0 || !same {
			t.Fatalf("round %d has %g allocations, and the same sound: %v", round, allocations, same)
		}
		census, _ = k.r.Census()
		if loads += len(census.Loads); slices.ContainsFunc(census.PieceDetails, func(p render.PieceDetail) bool { return len(p.Tracks) > 0 }) {
			tracks++
		}
	}
	if tracks == 0 || loads == 0 {
		t.Errorf("too little was seen: tracks in %d rounds, and %d loads", tracks, loads)
	}
}
