package render

import (
	"slices"

	"burble/engine/internal/music"
)

// lineFor returns a wait's first line on or after a frame.
func (r *Renderer) lineFor(w *wait, from Frame) Frame {
	if w.piece == nil || w.piece == r.metronome || !w.piece.runs() {
		w.piece = r.clockFor(w)
	}
	switch {
	case w.in != nil && w.in.group != nil && w.in.group.mode == frozen:
		return never
	case w.grid.Kind == music.Now:
		return from
	}
	return w.piece.line(w.grid, max(from, w.notBefore))
}

func (r *Renderer) clockFor(w *wait) *piece {
	in, o := w.in, w.order
	if o != nil && o.At.Clock != "" {
		in = r.find(o.Client, o.At.Clock)
	}
	if in == nil && o.Target == Instance && o.ID != "" {
		in = r.find(o.Client, o.ID)
	}
	for _, p := range [...]*piece{r.pieceOf(in), r.pieceOf(nil)} {
		if resumes := o != nil && o.Verb == Resume; p.runs() && !(resumes && p.in != nil && (p.paused || p.in.halted)) {
			return p
		}
	}
	return r.metronome
}

// retime works out all the lines again.
func (r *Renderer) retime() {
	r.retimeDue, r.firstWait = false, never
	var last *wait
	for _, w := range r.waits {
		if w.ranked {
			continue
		}
		if last != nil && w.in == nil && w.piece == last.piece && w.grid == last.grid && w.piece != r.metronome {
			w.due = last.due
		} else if w.due = r.lineFor(w, r.now); w.in == nil {
			last = w
		}
		r.firstWait = min(r.firstWait, w.due)
	}
	r.settleClaims()
	r.tellMoves()
}

// settleClaims gives each wait that has a priority the first line that no better one has.
func (r *Renderer) settleClaims() {
	for i := 0; i < len(r.claims); i++ {
		w, better := r.claims[i], r.claims[:i]
		first := r.lineFor(w, r.now)
		w.due = first
		for _, other := range better { // the lines up to one on the same grid are all taken
			if other.piece == w.piece && other.grid == w.grid && other.due != never {
				w.due = max(w.due, other.due)
			}
		}
		for w.due != never && isClaimed(better, w.piece, w.due) {
			w.due = r.lineFor(w, w.due+1)
		}
		if w.due != first && w.due > w.deadline {
			r.cancelWait(w, "outranked")
			i--
		} else {
			r.firstWait, r.musicDue = min(r.firstWait, w.due), min(r.musicDue, w.due)
		}
	}
}

func isClaimed(claims []*wait, p *piece, line Frame) bool {
	return p.claimedAt == line || slices.ContainsFunc(claims, func(w *wait) bool { return w.piece == p && w.due == line })
}
