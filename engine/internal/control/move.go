package control

import (
	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// isPlainMove reports whether a message moves an instance at once, by numbers that cannot be refused.
// Most of what a game sends is such, and means the same whatever the instance's event is.
func (m *Message) isPlainMove() bool {
	if m.Verb != Move || m.At != nil || len(m.Args) < 2 || len(m.Args) > len(axes) {
		return false
	}
	for i := range m.Args {
		if m.Args[i].IsText() || !fitsSignal(m.Args[i].number) {
			return false
		}
	}
	return m.ID != "" && len(m.ID) <= MaxID && !isReserved(m.ID)
}

func (c *Client) resolvePlainMove(order *render.Order, m *Message, room *parcel) {
	*order = render.Order{Verb: render.Set, Client: c.number, ID: canonicalID(m.ID), Settings: room.take(len(m.Args))}
	for i := range m.Args {
		order.Settings[i] = render.Setting{Cell: program.CellX + i, Value: program.Number(m.Args[i].number)}
	}
}
