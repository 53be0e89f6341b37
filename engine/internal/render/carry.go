package render

import "burble/engine/internal/program"

// carryTimers points what an instance is waiting for at the new version of its event. What has no
// counterpart there is dropped.
func (r *Renderer) carryTimers(in *instance, next *eventState) {
	from, to := in.event.Event, next.Event
	isGone := func(step **program.Statement) bool {
		found := counterpart(from, to, *step)
		if found != nil {
			*step = found
		}
		return found == nil
	}
	if in.timed > 0 {
		r.cancelWaits("", func(w *wait) bool { return w.in == in && (w.repeats || isGone(&w.step)) })
	}
	for link := &in.timers; *link != nil; {
		t := *link
		if t.every == 0 && !isGone(&t.step) || t.every != 0 && len(from.Everys) == len(to.Everys) && !to.Everys[t.every-1].OnLines {
			link = &t.next
			continue
		}
		*link, in.pending = t.next, in.pending-int(number(t.every == 0))
		r.discard(t)
	}
	r.reschedule(in)
}

// restartEverys ends a reload. It comes last, since an `every` may read the music.
func (r *Renderer) restartEverys() {
	for _, instances := range [...][]*instance{r.stage.buses, r.all} {
		for _, in := range instances {
			concluded := in.piece != nil && in.piece.player.Done()
			if in.group != nil && !in.stopped && !concluded {
				if in.timed > 0 { // a new bus has begun its own
					r.cancelWaits("", func(w *wait) bool { return w.in == in && w.repeats })
				}
				r.startEverys(in)
			}
		}
	}
}

// counterpart finds an `after` or an `at` in another version of its event: in the same handler, and
// after as many others of its kind.
func counterpart(from, to *program.Event, step *program.Statement) *program.Statement {
	search := func(old, next []program.Statement) *program.Statement {
		rank := 0
		if firstOf(old, step.Kind, func(s *program.Statement) bool { rank++; return s == step }) == nil {
			return nil
		}
		return firstOf(next, step.Kind, func(*program.Statement) bool { rank--; return rank == 0 })
	}
	for i := range from.Commands {
		if j := to.Command(from.Commands[i].Name); j >= 0 && len(to.Commands[j].Args) <= len(from.Commands[i].Args) {
			if found := search(from.Handlers[i], to.Handlers[j]); found != nil {
				return found
			}
		}
	}
	for i := 0; i < len(from.Whens) && len(from.Whens) == len(to.Whens); i++ {
		if found := search(from.Whens[i].Body, to.Whens[i].Body); found != nil {
			return found
		}
	}
	for i := 0; i < len(from.Everys) && len(from.Everys) == len(to.Everys); i++ {
		if found := search(from.Everys[i].Body, to.Everys[i].Body); found != nil && from.Everys[i].OnLines == to.Everys[i].OnLines {
			return found
		}
	}
	return nil
}

// firstOf returns the first statement of a kind, at any depth, that passes a test.
func firstOf(body []program.Statement, kind program.StatementKind, test func(*program.Statement) bool) *program.Statement {
	for i := range body {
		if body[i].Kind == kind && test(&body[i]) {
			return &body[i]
		}
		for _, inner := range body[i].Bodies {
			if found := firstOf(inner, kind, test); found != nil {
				return found
			}
		}
	}
	return nil
}
