package authoring

import (
	"context"
	"math"
	"strconv"
	"time"

	"burble/engine"
	"burble/engine/internal/kernel"
	"burble/engine/internal/render"
)

// Cost is the share of one core that an instance takes while it lives, with its children.
type Cost struct {
	Alone  float64 `json:"alone"`
	Packed float64 `json:"packed"` // among as many as are rendered side by side; a bus or a piece is timed only alone
}

// A run is timed in laps. Each run does the same work, so a lap's least time is the one that nothing disturbed.
const (
	costRuns, costLaps = 3, 48
	lapBlocks          = 8
	longestRun         = 300 * time.Millisecond
)

// Cost times the first half second of an event with its default params, on this computer. A rate of
// 0 stands for the engine's default.
func (b *Blueprint) Cost(ctx context.Context, event string, rate int) (cost Cost, err error) {
	c, err := b.cast(event, rate)
	if err != nil {
		return cost, err
	}
	played, counts := starName, []int{1, kernel.Lanes}
	if c.isBus {
		played = noiseName
		c.addNoise()
	}
	if c.isBus || c.star.Piece != nil {
		counts = counts[:1]
	}
	err = c.rehearse(func(begin func() (*rehearsal, error)) error {
		idle, err := timeLap(ctx, begin, played, 0)
		for i, count := range counts {
			var lap time.Duration
			if err == nil {
				lap, err = timeLap(ctx, begin, played, count)
			}
			// What the clock cannot tell from an idle engine still costs something.
			cost.Packed = max(lap-idle, lap/100, 1).Seconds() / float64(count) * float64(c.rate) / (lapBlocks * render.Block)
			if i == 0 {
				cost.Alone = cost.Packed
			}
		}
		return err
	})
	return cost, err
}

// timeLap returns how long a lap takes, on average, while some instances of an event live.
func timeLap(ctx context.Context, begin func() (*rehearsal, error), event string, count int) (time.Duration, error) {
	var starts []engine.Message
	for i := range count {
		starts = append(starts, engine.Message{Verb: engine.Start, ID: strconv.Itoa(i), Event: event})
	}
	var least [costLaps]time.Duration
	for i := range least {
		least[i] = math.MaxInt64
	}
	laps := costLaps
	for range costRuns {
		r, err := begin()
		if err == nil {
			err = r.apply(0, starts...)
		}
		if err != nil {
			return 0, err
		}
		r.Render(&r.block) // the first touches new memory
		for lap, began := 0, time.Now(); lap < laps; lap++ {
			from := time.Now()
			for range lapBlocks {
				r.Render(&r.block)
			}
			least[lap] = min(least[lap], time.Since(from))
			if count > 0 && r.Counters().Instances == 0 || time.Since(began) > longestRun {
				laps = lap + 1
			}
		}
	}
	var total time.Duration
	for _, lap := range least[:laps] {
		total += lap
	}
	return total / time.Duration(laps), ctx.Err()
}
