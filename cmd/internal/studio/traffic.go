package studio

import (
	"slices"
	"strings"
	"sync"

	"burble/cmd/internal/host"
	"burble/engine"
)

// A log holds this many entries of each kind until its page takes them. The kinds are counted
// apart, so that a stream of moves hides no start, and nothing hides a refusal.
const (
	mostOfAKind    = 200
	mostEntryBytes = 500
)

const (
	refused = iota
	adjustment
	action
	kinds
)

// traffic copies all clients' messages to the pages that show them. With none, it costs nothing.
type traffic struct {
	host *host.Host

	mu   sync.Mutex
	logs []*messageLog
}

type messageLog struct {
	mu      *sync.Mutex // its traffic's
	entries []logEntry
	counts  [kinds]int
	skipped int
}

type logEntry struct {
	Time    float64 `json:"time"`
	Client  string  `json:"client"`
	Message string  `json:"message"`
	Refusal string  `json:"refusal"`
}

func (t *traffic) follow() *messageLog {
	t.mu.Lock()
	defer t.mu.Unlock()
	log := &messageLog{mu: &t.mu}
	t.logs = append(t.logs, log)
	t.host.SetWitness(t.witness)
	return log
}

func (t *traffic) unfollow(log *messageLog) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.logs = slices.DeleteFunc(t.logs, func(other *messageLog) bool { return other == log }); len(t.logs) == 0 {
		t.host.SetWitness(nil)
	}
}

func (t *traffic) witness(client string, messages []engine.Message, refusals []error) {
	now := float64(t.host.Engine.Frame()) / float64(t.host.Engine.Rate())
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range max(len(messages), len(refusals)) {
		kind := action
		if refusals != nil && refusals[i] != nil {
			kind = refused
		} else if verb := messages[i].Verb; verb == engine.Set || verb == engine.Move {
			kind = adjustment
		}
		for _, log := range t.logs {
			if log.counts[kind] == mostOfAKind {
				log.skipped++
				continue
			}
			entry := logEntry{Time: now, Client: clip(client)}
			if i < len(messages) {
				entry.Message = clip(messages[i].String())
			}
			if kind == refused {
				entry.Refusal = clip(refusals[i].Error())
			}
			log.entries = append(log.entries, entry)
			log.counts[kind]++
		}
	}
}

func clip(text string) string {
	if len(text) > mostEntryBytes {
		return strings.ToValidUTF8(text[:mostEntryBytes], "") + "…"
	}
	return text
}

func (log *messageLog) take() (entries []logEntry, skipped int) {
	log.mu.Lock()
	defer log.mu.Unlock()
	entries, skipped = log.entries, log.skipped
	log.entries, log.counts, log.skipped = nil, [kinds]int{}, 0
	return entries, skipped
}
