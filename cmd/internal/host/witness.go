package host

import (
	"maps"

	"burble/engine"
)

// Witness sees each batch of every client, with the refusals that Apply gave. What could not be read
// comes as one refusal with no message. It must not wait, or keep the slices.
type Witness func(client string, messages []engine.Message, refusals []error)

// SetWitness replaces the witness. With nil there is none.
func (h *Host) SetWitness(w Witness) { h.witness.Store(&w) }

func (h *Host) show(client string, messages []engine.Message, refusals []error) {
	if w := h.witness.Load(); w != nil && *w != nil {
		(*w)(client, messages, refusals)
	}
}

// Clients returns the names of the sessions by their numbers, with the shared one.
func (h *Host) Clients() map[int]string {
	shared := h.Shared()
	h.mu.Lock()
	defer h.mu.Unlock()
	names := maps.Clone(h.names)
	names[shared.Number()] = shared.Name
	return names
}
