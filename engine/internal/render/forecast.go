package render

import (
	"math/bits"
	"slices"

	"burble/engine/internal/music"
)

const mostForecasts = 128 // of one piece

// forecast is a beat or a section that is coming.
type forecast struct {
	kind  NoticeKind
	place Place
	due   Frame
	told  uint64 // a bit for each subscriber that has heard of it
}

func (f *forecast) isOf(other *forecast) bool {
	return f.kind == other.kind && f.place.Bar == other.place.Bar && f.place.Beat == other.place.Beat
}

// forecasts are those of one piece.
type forecasts struct {
	coming                    [mostForecasts]forecast
	count                     int
	forecastStale             bool
	forecastAt, forecastUntil Frame
}

type subscriber struct {
	Foresight
	client Client
	ahead  Frame
}

// foresight holds the clients that have asked for forecasts.
type foresight struct {
	subscribers [MaxForeseeing]subscriber
	subscribed  uint64 // a bit for each that is in use
	farthest    Frame
	marks       [mostForecasts]music.Mark
	fresh       [mostForecasts]forecast
}

// subscribe replaces what a client has asked for. With nil it ends that.
func (r *Renderer) subscribe(client Client, asked *Foresight) {
	slot := bits.TrailingZeros64(^r.subscribed)
	for i := range r.subscribers {
		if r.subscribed>>i&1 != 0 && r.subscribers[i].client == client {
			slot = i
		}
	}
	switch {
	case asked == nil || !(asked.Ahead > 0):
		r.subscribed &^= 1 << slot
		for _, p := range r.pieces {
			for i := range p.count {
				p.coming[i].told &^= 1 << slot
			}
		}
	case slot == MaxForeseeing:
		r.notify(&Notice{Kind: Failed, Client: client, Reason: "too many clients have asked for beats ahead of time"})
	default:
		r.subscribed |= 1 << slot
		r.subscribers[slot] = subscriber{*asked, client, r.frames(min(asked.Ahead, MaxAhead))}
	}
	r.farthest = 0
	for i := range r.subscribers {
		r.farthest = max(r.farthest, r.subscribers[i].ahead*Frame(r.subscribed>>i&1))
	}
}

func (p *piece) forecastOf(m *music.Mark) forecast {
	f := forecast{kind: Beat, place: p.placeOf(m), due: p.frameOf(m.Frame)}
	if m.IsSection {
		f.kind = Section
	}
	return f
}

// forecast tells subscribers what is coming within their reach, and what has changed.
func (r *Renderer) forecast(p *piece) {
	if r.subscribed == 0 {
		p.count, p.forecastStale, p.forecastUntil = 0, false, 0
		return
	}
	if p.gone || r.now+Block+r.farthest > p.forecastUntil || p.forecastStale && r.now >= p.forecastAt+r.frames(retellSeconds) {
		r.foresee(p)
	}
	for i := 0; i < p.count && p.coming[i].due <= r.now+Block+r.farthest; i++ {
		r.announce(p, &p.coming[i])
	}
}

// foresee makes a piece's forecasts again, a second further ahead than anyone has asked.
func (r *Renderer) foresee(p *piece) {
	reach, fresh := Block+r.farthest+r.frames(1), r.fresh[:0]
	if p.forecastStale, p.forecastAt, p.forecastUntil = false, r.now, r.now+reach; !p.gone && !p.paused && !p.isStinger() {
		marks := p.player.Foresee(r.marks[:0], p.time()+int64(reach))
		for i := range marks {
			fresh = append(fresh, p.forecastOf(&marks[i]))
		}
		p.forecastStale = len(marks) == cap(marks)
	}
	for i := range p.count {
		old := &p.coming[i]
		if old.told == 0 {
			continue
		}
		if j := slices.IndexFunc(fresh, func(f forecast) bool { return f.isOf(old) }); j >= 0 {
			r.succeed(p, old, &fresh[j])
		} else {
			r.sendForecast(p, old, old.told, true)
		}
	}
	p.count = copy(p.coming[:], fresh)
}

// succeed puts a forecast in the place of an older one of the same thing.
func (r *Renderer) succeed(p *piece, old, f *forecast) {
	if f.told = old.told; *f != *old {
		r.sendForecast(p, f, f.told, false)
	}
}

// confirm settles the forecast of what is happening now. What came with no warning is still announced.
func (r *Renderer) confirm(p *piece, f *forecast) {
	if i := slices.IndexFunc(p.coming[:p.count], func(old forecast) bool { return f.isOf(&old) }); i >= 0 {
		r.succeed(p, &p.coming[i], f)
		p.count = len(slices.Delete(p.coming[:p.count], i, i+1))
	}
	r.announce(p, f)
}

// announce sends a forecast to those who want it by now, and have not had it.
func (r *Renderer) announce(p *piece, f *forecast) {
	for left := r.subscribed &^ f.told; left != 0; left &= left - 1 {
		slot := bits.TrailingZeros64(left)
		s := &r.subscribers[slot]
		wanted := f.kind == Section && s.Sections || f.kind == Beat && (s.Beats || s.Bars && f.place.Beat == 0)
		if wanted && (s.Everyone || s.client == f.place.Owner) && f.due <= r.now+Block+s.ahead {
			f.told |= 1 << slot
			r.sendForecast(p, f, 1<<slot, false)
		}
	}
}

func (r *Renderer) sendForecast(p *piece, f *forecast, to uint64, withdrawn bool) {
	for ; to != 0; to &= to - 1 {
		n := p.about
		n.Kind, n.Client, n.Place, n.Due = f.kind, r.subscribers[bits.TrailingZeros64(to)].client, f.place, f.due
		n.Forecast, n.Withdrawn = true, withdrawn
		r.notify(&n)
	}
}
