package render

// amend puts a set, a pause or a resume into the starts that are waiting with its ID, and reports
// whether there were any.
func (r *Renderer) amend(o *Order) (found bool) {
	if o.Target != Instance || o.Verb != Set && o.Verb != Pause && o.Verb != Resume {
		return false
	}
	try := func(start *Order) {
		if start.Verb == Start && start.ID == o.ID && start.Client == o.Client {
			found = true
			start.absorb(o)
		}
	}
	for _, w := range r.waits {
		if r.precedes(w, o.Client) {
			try(w.order)
		}
	}
	if r.landing.item.overtakes {
		for _, waiting := range r.waiting.entries {
			for i := 0; i < len(waiting.item.Orders) && waiting.turn < r.landing.turn; i++ {
				try(&waiting.item.Orders[i])
			}
		}
	}
	return found
}

// absorb takes a later order into a start. What does not suit its event is left out.
func (start *Order) absorb(o *Order) {
	if o.Verb != Set {
		start.paused = o.Verb == Pause
		return
	}
	for _, s := range o.Settings {
		if s.Name != "" {
			s.Cell = start.Event.Cells.Param(s.Name)
		}
		if s.Cell < 0 || !suits(&start.Event.Cells[s.Cell], s.Value) {
			continue
		}
		last := len(start.Settings) - 1
		for last >= 0 && start.Settings[last].Cell != s.Cell {
			last--
		}
		if last >= 0 {
			start.Settings[last].Value = s.Value
		} else if len(start.Settings) < cap(start.Settings) {
			start.Settings = append(start.Settings, s)
		}
	}
}
