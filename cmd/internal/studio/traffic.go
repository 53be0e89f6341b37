package studio

import (
	"slices"
	"strings"
	"sync"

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

// traffic copies all clients' messages to the pages that show them. It always keeps the latest
// refusals, since one looks at the log after something has gone wrong.
type traffic struct {
	engine *engine.Engine

	mu       sync.Mutex
	logs     []*messageLog
	latest   [mostOfAKind]logEntry // a ring
	refusals int                   // so far
}

// messageLog is what a page has yet to be sent. Its traffic's lock guards it.
type messageLog struct {
	entries  []logEntry
	counts   [kinds]int
	skipped  int
	refusals int // how many there had been when it last stopped following
}

type logEntry struct {
	Time    float64 `json:"time"`
	Client  string  `json:"client"`
	Message string  `json:"message"`
	Refusal string  `json:"refusal"`
}

// follow begins with the refusals that the log has missed.
func (t *traffic) follow(log *messageLog) {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := max(log.refusals, t.refusals-len(t.latest))
	log.skipped += first - log.refusals
	for i := first; i < t.refusals; i++ {
		log.entries = append(log.entries, t.latest[i%len(t.latest)])
	}
	t.logs = append(t.logs, log)
}

func (t *traffic) unfollow(log *messageLog) {
	t.mu.Lock()
	defer t.mu.Unlock()
	log.refusals = t.refusals
	t.logs = slices.DeleteFunc(t.logs, func(other *messageLog) bool { return other == log })
}

func (t *traffic) witness(client string, messages []engine.Message, refusals []error) {
	now := float64(t.engine.Frame()) / float64(t.engine.Rate())
	entryOf := func(i int) logEntry {
		entry := logEntry{Time: now, Client: clip(client)}
		if i < len(messages) {
			entry.Message = clip(messages[i].String())
		}
		if refusals != nil && refusals[i] != nil {
			entry.Refusal = clip(refusals[i].Error())
		}
		return entry
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range max(len(messages), len(refusals)) {
		kind := action
		if refusals != nil && refusals[i] != nil {
			kind, t.latest[t.refusals%len(t.latest)] = refused, entryOf(i)
			t.refusals++
		} else if verb := messages[i].Verb; verb == engine.Set || verb == engine.Move {
			kind = adjustment
		}
		for _, log := range t.logs {
			if log.counts[kind] == mostOfAKind {
				log.skipped++
			} else {
				log.entries = append(log.entries, entryOf(i))
				log.counts[kind]++
			}
		}
	}
}

func clip(text string) string {
	if len(text) > mostEntryBytes {
		return strings.ToValidUTF8(text[:mostEntryBytes], "") + "…"
	}
	return text
}

func (t *traffic) take(log *messageLog) (entries []logEntry, skipped int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entries, skipped = log.entries, log.skipped
	log.entries, log.counts, log.skipped = nil, [kinds]int{}, 0
	return entries, skipped
}
