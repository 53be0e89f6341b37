//go:build portaudio

package output

import (
	"slices"
	"testing"

	"github.com/gordonklaus/portaudio"
)

func TestLongDevicePeriodStartsWithoutGaps(t *testing.T) {
	c, _ := Config{}.settle()
	p := newPump(c, func(block []float32) {
		for i := range block {
			block[i] = 1
		}
	})
	card := &portAudioCard{pump: p}
	card.live.Store(true)
	p.depth.Store(card.depth())
	var heard []float32
	for range 5 {
		p.step()
		period := make([]float32, 2048*channels)
		card.play(period, portaudio.StreamCallbackTimeInfo{}, 0)
		heard = append(heard, period...)
	}
	if levels := slices.Compact(heard); !slices.Equal(levels, []float32{0, 1}) || p.underruns.Load() != 0 {
		t.Errorf("the level went %v, with %d underruns", levels, p.underruns.Load())
	}
}
