// Package perform plays an engine through an output for someone at a terminal: one event, or a score.
package perform

import (
	"fmt"
	"io"
	"sync"
	"time"

	"burble/engine"
	"burble/engine/output"
)

// Player is a live engine with its output.
type Player struct {
	engine *engine.Engine
	stream *output.Stream
	closed sync.Once
}

// Open starts playing silence.
func Open(project *engine.Project, options engine.Options, config output.Config) (*Player, error) {
	options.Rate = config.Rate
	e, err := engine.New(project, options)
	if err != nil {
		return nil, err
	}
	stream, err := output.Open(config, e.Render)
	if err != nil {
		e.Close()
		return nil, err
	}
	return &Player{engine: e, stream: stream}, nil
}

// ExplainSilence reports whether a sound card was looked for in vain, and if so writes what was tried.
func (p *Player) ExplainSilence(w io.Writer) bool {
	if p.stream.Name() != "null" || len(p.stream.Tried()) == 0 {
		return false
	}
	fmt.Fprintln(w, "There is no sound card. Tried:")
	for _, err := range p.stream.Tried() {
		fmt.Fprintln(w, " ", err)
	}
	return true
}

// Close fades out, and closes the output and the engine. Later calls do nothing.
func (p *Player) Close() (err error) {
	p.closed.Do(func() {
		p.engine.FadeOut()
		silent := p.engine.Frame() + p.frames(engine.FadeOutTime) + engine.BlockFrames
		for deadline := time.Now().Add(time.Second); p.engine.Frame() < silent && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
		err = p.stream.Close()
		p.engine.Close()
	})
	return err
}

func (p *Player) frames(d time.Duration) int64 { return int64(d.Seconds() * float64(p.engine.Rate())) }
