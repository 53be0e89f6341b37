package render

// heap orders items by frame, and those of one frame by their turn. It never grows.
type heap[T any] struct {
	entries []entry[T]
	moved   func(item T, index int) // tells an item where it is, if it must be found again
}

type entry[T any] struct {
	frame Frame
	turn  uint64
	item  T
}

func (a *entry[T]) before(b *entry[T]) bool {
	return a.frame < b.frame || a.frame == b.frame && a.turn < b.turn
}

func (h *heap[T]) first() Frame {
	if len(h.entries) == 0 {
		return never
	}
	return h.entries[0].frame
}

func (h *heap[T]) push(frame Frame, turn uint64, item T) {
	h.entries = h.entries[:len(h.entries)+1]
	h.settle(len(h.entries)-1, entry[T]{frame, turn, item})
}

func (h *heap[T]) remove(index int) entry[T] {
	end := len(h.entries) - 1
	removed, last := h.entries[index], h.entries[end]
	h.entries[end], h.entries = entry[T]{}, h.entries[:end]
	if index < end {
		h.settle(index, last)
	}
	return removed
}

// settle puts an entry in the hole at index, or as far above or below it as it belongs.
func (h *heap[T]) settle(index int, e entry[T]) {
	for parent := (index - 1) / 2; index > 0 && e.before(&h.entries[parent]); index, parent = parent, (parent-1)/2 {
		h.put(index, h.entries[parent])
	}
	for child := 2*index + 1; child < len(h.entries); index, child = child, 2*child+1 {
		if child+1 < len(h.entries) && h.entries[child+1].before(&h.entries[child]) {
			child++
		}
		if !h.entries[child].before(&e) {
			break
		}
		h.put(index, h.entries[child])
	}
	h.put(index, e)
}

func (h *heap[T]) put(index int, e entry[T]) {
	if h.entries[index] = e; h.moved != nil {
		h.moved(e.item, index)
	}
}
