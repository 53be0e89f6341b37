package output

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
)

// The writer also discards, as the audio thread does while a card is away.
func TestFIFOGivesEachFrameItsOwnNumber(t *testing.T) {
	const total = 4000 * blockFrames
	queue := newFIFO(5 * blockFrames)
	go func() {
		for frame := 0; frame < total; runtime.Gosched() {
			if frame%(97*blockFrames) == 0 {
				queue.discard(int64(frame - 10))
			}
			if block := queue.vacant(); block != nil {
				for i := range block {
					block[i] = float32(channels*frame + i)
				}
				frame += blockFrames
				queue.publish()
			}
		}
	}()
	random := rand.New(rand.NewPCG(1, 2))
	for next := int64(0); next < total; runtime.Gosched() {
		got := make([]float32, channels*random.IntN(400))
		first, frames := queue.take(got)
		if first < next {
			t.Fatalf("went back from frame %d to %d", next, first)
		}
		for i, sample := range got[:channels*frames] {
			if sample != float32(channels*first+int64(i)) {
				t.Fatalf("sample %d from frame %d is %v", i, first, sample)
			}
		}
		next = first + frames
	}
}

func TestClockFollowsDriftSmoothlyAndGapsAtOnce(t *testing.T) {
	c := clock{rate: 48000}
	random := rand.New(rand.NewPCG(3, 4))
	var truth time.Duration
	for range time.Hour / watchInterval {
		truth += watchInterval * 200 / 1e6 // 200 ppm
		before := c.heardAt(0)
		c.follow(truth + time.Duration(random.Int64N(2e6)-1e6)) // readings are off by up to 1 ms
		if step, miss := c.heardAt(0)-before, c.heardAt(0)-truth; step.Abs() > 600*time.Microsecond || miss.Abs() > 1200*time.Microsecond {
			t.Fatalf("stepped by %v and is %v off", step, miss)
		}
	}
	if c.follow(truth + time.Second); c.heardAt(0) != truth+time.Second {
		t.Errorf("after a gap of 1s the clock has moved by %v", c.heardAt(0)-truth)
	}
}

func TestAudioThreadDoesNotAllocate(t *testing.T) {
	for _, mode := range []string{"null", "take.wav", "card", "dozing"} {
		c, _ := Config{Name: mode}.settle()
		p := newPump(c, func(block []float32) { block[0] = 1 })
		if mode == "card" || mode == "dozing" {
			p.depth.Store(p.period)
			p.doze.on.Store(mode == "dozing")
		}
		chunk := make([]float32, channels*p.period)
		allocations := testing.AllocsPerRun(50, func() {
			p.step()
			p.alarm.wait(time.Millisecond)
			p.pull(chunk)
			p.clock.origin.Add(-int64(c.Buffer / 4)) // as if that long had passed
		})
		if allocations != 0 || p.fifo.written.Load() < 40*p.period {
			t.Errorf("%s: %v allocations a pass, over %d frames", mode, allocations, p.fifo.written.Load())
		}
	}
}
