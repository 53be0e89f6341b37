package control

import (
	"math"
	"slices"

	"burble/engine/internal/render"
)

// someLine stands for the frame of a message that waits for the music. A start that waits is put
// later still, since the two may land in either order.
const someLine render.Frame = math.MaxInt64 - 1

// start is a start order that the renderer has yet to settle with an Ended, Dropped or Merged.
type start struct {
	event string
	frame render.Frame
}

// roster is what a client knows of its IDs: the unsettled starts of each, in the order sent. The
// renderer has the last word, since this lags behind it.
type roster map[string][]start

func (r roster) add(order *render.Order, frame render.Frame) {
	if order.At != nil {
		frame = someLine + 1
	}
	if order.ID != "" {
		r[order.ID] = append(r[order.ID], start{order.Event.Name, frame})
	}
}

// withdraw undoes the newest add for an ID.
func (r roster) withdraw(id string) { r.remove(id, len(r[id])-1) }

// settle forgets the start that a notice answers. Starts of one event differ only in their frames,
// and what matters afterwards is when the event last took the ID, so the oldest goes.
func (r roster) settle(n *render.Notice) {
	r.remove(n.ID, slices.IndexFunc(r[n.ID], func(s start) bool { return s.event == n.Event }))
}

func (r roster) remove(id string, i int) {
	switch starts := r[id]; {
	case i < 0:
	case len(starts) == 1:
		delete(r, id)
	default:
		r[id] = slices.Delete(starts, i, i+1)
	}
}

// eventAt returns the event that an ID will be an instance of on a frame. It is "" when that is not
// certain: if the ID is unknown, or starts of several events are in play on other frames than this.
func (r roster) eventAt(id string, frame render.Frame) string {
	starts := r[id]
	if len(starts) == 0 {
		return ""
	}
	newest := starts[len(starts)-1]
	for _, s := range starts[:len(starts)-1] {
		if s.event != newest.event && (s.frame > newest.frame || newest.frame > frame) {
			return ""
		}
	}
	return newest.event
}
