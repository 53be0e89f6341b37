package control

import (
	"fmt"
	"math"
	"slices"

	"burble/engine/internal/render"
)

// Playback gives a score to an offline hub, each line from its own session.
type Playback struct {
	hub      *Hub
	lines    []storedLine
	recorded bool
	fed      int64 // all that is sent before this frame

	open    map[string]*player
	players []*player // with those that have just left, oldest first

	batch    []ScoreLine // of one session, sent together for one frame
	messages []Message
	refusals []Refusal
}

// player is one of a score's sessions.
type player struct {
	*Client
	name   string
	goneAt int64 // it has left, and its last notification has come by then
}

// Refusal is a line of a score that could not be applied.
type Refusal struct {
	ScoreLine
	Err error
}

// Play starts a score.
func (h *Hub) Play(score *Score) *Playback {
	shared := &player{Client: h.shared, goneAt: math.MaxInt64}
	p := &Playback{hub: h, lines: score.lines, recorded: score.Recording != nil, open: map[string]*player{"": shared}, players: []*player{shared}}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.shared.vouched = p.recorded
	return p
}

// Feed applies the lines that are sent before a frame, which should be the end of the next block. It
// returns the frame on which the next is sent, or math.MaxInt64. The refusals last until the next call.
func (p *Playback) Feed(before int64) (next int64, refusals []Refusal) {
	p.fed, p.refusals, next = before, p.refusals[:0], math.MaxInt64
	rate, batchSent := p.hub.rate, int64(0)
	for ; len(p.lines) > 0; p.lines = p.lines[1:] {
		sent := frameAt(p.lines[0].sent, rate)
		if sent >= before {
			next = sent
			break
		}
		line := p.lines[0].read()
		if len(p.batch) > 0 && (line.directive != nil || sent != batchSent || line.Session != p.batch[0].Session || line.Frame(rate) != p.batch[0].Frame(rate)) {
			p.apply()
		}
		if line.directive == nil {
			p.batch, batchSent = append(p.batch, line.ScoreLine), sent
		} else if err := p.obey(&line); err != nil {
			p.refusals = append(p.refusals, Refusal{line.ScoreLine, err})
		}
	}
	if len(p.batch) > 0 {
		p.apply()
	}
	return next, p.refusals
}

func (p *Playback) apply() {
	p.messages = p.messages[:0]
	for i := range p.batch {
		p.messages = append(p.messages, p.batch[i].Message)
	}
	var refusals []error
	if session, err := p.session(p.batch[0].Session); err != nil {
		refusals = slices.Repeat([]error{err}, len(p.batch))
	} else {
		refusals = session.Apply(render.Frame(p.batch[0].Frame(p.hub.rate)), p.messages)
	}
	for i, err := range refusals {
		if err != nil {
			p.refusals = append(p.refusals, Refusal{p.batch[i], err})
		}
	}
	p.batch = p.batch[:0]
}

// session opens one the first time that it is named.
func (p *Playback) session(name string) (*player, error) {
	if p.open[name] == nil {
		if len(p.open) > MaxClients {
			return nil, fmt.Errorf("too many sessions: the limit is %d", MaxClients)
		}
		h := p.hub
		h.mu.Lock()
		defer h.mu.Unlock()
		h.newest++
		session := &player{h.add(h.newest), name, math.MaxInt64}
		session.vouched, p.open[name], p.players = p.recorded, session, append(p.players, session)
	}
	return p.open[name], nil
}

func (p *Playback) obey(line *scoreLine) error {
	frame, order := line.Frame(p.hub.rate), render.Order{}
	switch session := p.open[line.Session]; {
	case line.directive.name == budget:
		order = render.Order{Verb: render.Budget, Voices: line.directive.voices}
	case line.directive.name == fade:
		order = render.Order{Verb: render.Fade}
	case line.directive.name == leave && session != nil:
		if order = (render.Order{Verb: render.Leave, Client: session.number}); session.name != "" {
			session.goneAt = frame + int64(p.hub.rate/10)
			delete(p.open, session.name)
		}
	default:
		return nil
	}
	p.hub.mu.Lock()
	defer p.hub.mu.Unlock()
	return p.hub.submit(&render.Batch{Frame: render.Frame(frame), Orders: []render.Order{order}})
}

// Notifications appends the unread notifications of the score's sessions to dst, each with its Session.
func (p *Playback) Notifications(dst []Notification) []Notification {
	p.players = slices.DeleteFunc(p.players, func(session *player) bool {
		first := len(dst)
		dst = session.Take(dst)
		for i := first; i < len(dst); i++ {
			dst[i].Session = session.name
		}
		if session.goneAt > p.fed {
			return false
		}
		p.hub.mu.Lock()
		defer p.hub.mu.Unlock()
		if !session.closed {
			session.retire()
		}
		return true
	})
	return dst
}
