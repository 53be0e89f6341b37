package osc

import "slices"

const (
	inboxWindow = 4096    // how far ahead of its turn a packet is kept
	inboxBytes  = 2 << 20 // of the packets that are early, and again of a batch that is not whole
	maxMissing  = 64      // serials in one reply
)

// inbox puts a reliable client's packets back in order, each once, and joins them into batches.
// Serials wrap around.
type inbox struct {
	next       int32 // the serial that is awaited
	early      map[int32]part
	earlyBytes int
	batch      [][]byte // the packets in order of a batch that has more to come
	batchBytes int
}

type part struct {
	packet []byte
	more   bool
}

// add takes a copy of a packet, and returns the batches that it completes.
func (in *inbox) add(serial int32, more bool, packet []byte) (batches [][][]byte) {
	ahead := serial - in.next
	_, known := in.early[serial]
	if known || ahead < 0 || ahead >= inboxWindow || ahead > 0 && in.earlyBytes+len(packet) > inboxBytes {
		return nil
	}
	if in.early == nil {
		in.early = map[int32]part{}
	}
	in.early[serial] = part{slices.Clone(packet), more}
	in.earlyBytes += len(packet)

	for p, ok := in.early[in.next]; ok; p, ok = in.early[in.next] {
		delete(in.early, in.next)
		in.next++
		in.earlyBytes -= len(p.packet)
		in.batch, in.batchBytes = append(in.batch, p.packet), in.batchBytes+len(p.packet)
		if !p.more || in.batchBytes >= inboxBytes {
			batches = append(batches, in.batch)
			in.batch, in.batchBytes = nil, 0
		}
	}
	return batches
}

// missing lists the first serials that have not come, of those before sent.
func (in *inbox) missing(sent int32) (serials []int32) {
	for ahead := range min(sent-in.next, inboxWindow) {
		if _, here := in.early[in.next+ahead]; !here && len(serials) < maxMissing {
			serials = append(serials, in.next+ahead)
		}
	}
	return serials
}
