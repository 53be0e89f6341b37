package patches_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"burble/engine"
	"burble/internal/measure"
)

const costVoices = 256

// BenchmarkCostTable prints what a voice of each event costs, as a Markdown table:
//
//	go test ./patches -run '^$' -bench CostTable -benchtime 1x
func BenchmarkCostTable(b *testing.B) {
	var table strings.Builder
	for b.Loop() {
		table.Reset()
		table.WriteString("| event | ns a frame | voices a core at 48 kHz |\n| --- | ---: | ---: |\n")
		for _, event := range effects(b) {
			ns := cost(b, event)
			fmt.Fprintf(&table, "| `%s` | %.1f | %.0f |\n", event.Name, ns, math.Round(1e9/engine.DefaultRate/ns/10)*10)
		}
	}
	fmt.Printf("\n%s\n", &table)
}

// cost gives the nanoseconds that one voice among many takes for a frame, on one thread. It is from the
// median block of their first half second, or of the time until the first of them ends.
func cost(b *testing.B, event engine.EventInfo) float64 {
	score := strings.Repeat("0 play "+event.Name+" gain=-50dB\n", costVoices)
	e := measure.Job{Project: library(b), Score: score}.Start(b)
	var block [2 * engine.BlockFrames]float32
	e.Render(block[:])
	runtime.GC() // of what compiling left

	var times []time.Duration
	for e.Frame() < engine.DefaultRate/2 && e.Status().Voices == costVoices {
		began := time.Now()
		e.Render(block[:])
		times = append(times, time.Since(began))
	}
	if times == nil {
		b.Fatalf("%d voices of %s started, not %d", e.Status().Voices, event.Name, costVoices)
	}
	slices.Sort(times)
	return float64(times[len(times)/2]) / (engine.BlockFrames * costVoices)
}
