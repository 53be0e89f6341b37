package output

import (
	"testing"
	"time"

	"burble/internal/testrig"
)

// hastyCard plays 0.5% faster than it says, which is fifty times what a poor crystal does.
type hastyCard struct {
	pump  *pump
	began time.Duration
	stop  chan struct{}
}

func (c *hastyCard) playing(moment time.Duration) int64 {
	return c.pump.clock.rate.frames(moment-c.began) * 1005 / 1000
}

func (c *hastyCard) play() {
	for chunk := make([]float32, 4096); ; {
		select {
		case <-c.stop:
			return
		case <-time.After(5 * time.Millisecond):
			due := c.playing(c.pump.clock.now()) - c.pump.fifo.read.Load()
			c.pump.pull(chunk[:min(max(due, 0)*channels, int64(len(chunk)))])
		}
	}
}

func (c *hastyCard) origin() (time.Duration, bool, error) {
	now := c.pump.clock.now()
	return c.pump.clock.originOf(c.playing(now), now), true, nil
}

func (c *hastyCard) depth() int64          { return 4096 }
func (c *hastyCard) news() <-chan struct{} { return nil }
func (c *hastyCard) close()                { close(c.stop) }

func TestTimeTagsFollowACardThatDrifts(t *testing.T) {
	var hasty *hastyCard
	usual := backEnds
	backEnds = []backEnd{{name: "hasty", open: func(_ Config, p *pump) (card, error) {
		hasty = &hastyCard{p, p.clock.now() + DefaultBuffer, make(chan struct{})}
		go hasty.play()
		return hasty, nil
	}}}
	stream, err := Open(Config{Name: "hasty"}, func([]float32) {})
	if backEnds = usual; err != nil {
		t.Fatal(err)
	}
	t.Parallel()
	defer stream.Close()
	time.Sleep(2 * time.Second) // the clocks are 10 ms apart by then, and more later
	testrig.Eventually(t, "the present to be within 4 ms of the frame that the card plays", func() bool {
		miss := stream.FrameAt(time.Now()) - hasty.playing(stream.clock.now())
		return stream.clock.rate.duration(miss).Abs() < 4*time.Millisecond
	})
}
