package render_test

import (
	"fmt"
	"runtime"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
	"burble/internal/testrig"
)

func TestSongsAndSubscriptionsAllocateNothing(t *testing.T) {
	patch := func(version int) string {
		return fmt.Sprintf(`event tick { oneshot; out = sine(key) * decay(start, 50ms) * intensity * band("low") }
			event radio { song "a.wav" offset %dms; track t plays tick { notes("C4*8") } }`, version)
	}
	k := open(t, setup{
		patch: patch(0), files: map[string][]byte{"a.wav": testrig.Song(testrig.Beats(0.1, 8, 140, 140), 8)},
		score: `0 subscribe a m beats odd ahead 0.5; 0 subscribe b m onsets low ahead 1; 0 subscribe c m segments; 0 subscribe d m features
			0 subscribe e bus.master levels; 0 forecast 1; 0 start m radio; 0.5 at bar cue x; 1 pause m; 1.2 resume m; 2 set m bar=2
			2.5 unsubscribe e; 3 subscribe b m onsets nope; 3.5 stop m`,
		configure: func(c *render.Config) { c.Drain = nil },
	})
	var block [2 * render.Block]float32
	for version := range 3 {
		k.reload(patch(version))
		runtime.GC() // of what the analysis left, since the collector allocates too
		warm := true
		if allocations := testing.AllocsPerRun(1, func() {
			for i := 0; i < 1000 && !warm; i++ {
				k.r.Render(&block)
			}
			warm = false
		}); allocations != 0 {
			t.Errorf("%g allocations", allocations)
		}
	}
	if k.until(0); len(k.of(control.Features)) < 75 || len(k.of(control.Onset)) < 5 || len(k.of(control.Error)) != 1 {
		t.Errorf("too little happened: %v", k.notes)
	}
}
