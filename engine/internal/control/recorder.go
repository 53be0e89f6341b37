package control

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

const (
	// mostBacklog is the bytes of messages that may wait for their Flush.
	mostBacklog = 64 << 20
	// longestMessage leaves room on a line for its times and its session.
	longestMessage = MaxLine - 100
)

var errBehind = errors.New("the messages came faster than they could be written")

// Recorder writes a renderer's journal as a score. One goroutine at a time may call Flush and Close.
type Recorder struct {
	journal *render.Journal
	out     *bufio.Writer
	rate    int
	backlog atomic.Int64
	starved render.Frame // is not marked again before this
	err     error

	mu    sync.Mutex
	marks []render.Entry
}

// Record has the hub transcribe what it submits from now on. Nothing reaches w before the first Flush.
func (h *Hub) Record(w io.Writer, journal *render.Journal, about Recording) *Recorder {
	r := &Recorder{journal: journal, out: bufio.NewWriterSize(w, 1<<16), rate: h.rate}
	fmt.Fprintf(r.out, "# To hear it again: burble render PROJECT --score THIS_FILE -o replay.wav\n0 %s\n", about.header())
	h.mu.Lock()
	defer h.mu.Unlock()
	submit := h.submit
	h.recorder, h.submit = r, func(b *render.Batch) error {
		size := int64(len(b.Transcript))
		err := submit(b)
		if err == nil && r.backlog.Add(size) > mostBacklog {
			journal.Ended.Store(true)
		}
		return err
	}
	return r
}

// transcribe gives a line for each order, or nothing if nobody records. The orders were made of the
// messages that have no refusal.
func (r *Recorder) transcribe(orders []render.Order, messages []Message, refusals []error, only Verb) string {
	if r == nil || r.journal.Ended.Load() {
		return ""
	}
	var lines strings.Builder
	for i := range messages {
		if refusals != nil && refusals[i] != nil || only != "" && messages[i].Verb != only {
			continue
		}
		line := asResolved(messages[i], &orders[0]).String()
		if orders = orders[1:]; len(line) > longestMessage {
			line = mark + " " + markOmitted
		}
		lines.WriteString(line)
		lines.WriteByte('\n')
	}
	return lines.String()
}

// asResolved gives a message the values that its order has. Those mean the same whatever is known
// of the ID, which in a live engine depends on how soon the notices were read.
func asResolved(m Message, order *render.Order) Message {
	plain := func(v program.Value) Value {
		if v.IsText {
			return Quoted(v.Text)
		}
		return Number(v.Number)
	}
	switch m.Verb {
	case Start, Play, Set:
		m.Params = slices.Clone(m.Params)
		for i := range m.Params {
			m.Params[i].Value = plain(order.Settings[i].Value)
		}
	case Send:
		m.Args = make([]Value, len(order.Args))
		for i, arg := range order.Args {
			m.Args[i] = plain(arg)
		}
	}
	return m
}

// Mark notes that something which the score cannot hold happened on a frame, or soon after.
func (h *Hub) Mark(frame render.Frame, kind, detail string) {
	h.mu.Lock()
	r := h.recorder
	h.mu.Unlock()
	if r != nil && !r.journal.Ended.Load() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.marks = append(r.marks, render.Entry{Block: frame, Frame: frame, Transcript: mark + " " + kind + " " + quoteIfNeeded(detail)})
	}
}

// Flush writes all that has happened since the last call. After an error the recording is over.
func (r *Recorder) Flush() error {
	if r.err != nil {
		return r.err
	}
	behind := r.journal.Ended.Load()
	r.mu.Lock()
	marks := r.marks
	r.marks = nil
	r.mu.Unlock()
	for _, entry := range marks {
		r.write(&entry, entry.Transcript)
	}
	var entry render.Entry
	for range r.journal.Entries.Len() {
		r.journal.Entries.Pop(&entry)
		r.backlog.Add(-int64(len(entry.Transcript)))
		r.write(&entry, r.linesOf(&entry))
	}
	if r.err = r.out.Flush(); behind {
		r.err = cmp.Or(r.err, errBehind)
	}
	if r.err != nil {
		r.journal.Ended.Store(true)
	}
	return r.err
}

// Close ends the score on a frame. The renderer must have stopped.
func (r *Recorder) Close(frame render.Frame) error {
	if err := r.Flush(); err != nil {
		return err
	}
	r.journal.Ended.Store(true)
	r.write(&render.Entry{Block: frame, Frame: frame}, end)
	r.err = errors.New("the recording is closed")
	return r.out.Flush()
}

func (r *Recorder) linesOf(e *render.Entry) string {
	switch {
	case e.Kind == render.Budgeted && e.Voices == 0:
		return budget + " all"
	case e.Kind == render.Budgeted:
		return fmt.Sprint(budget, " ", e.Voices)
	case e.Kind == render.Faded:
		return fade
	case e.Kind == render.Starved && e.Frame >= r.starved:
		r.starved = e.Frame + render.Frame(r.rate)
		return mark + " " + markStarved
	}
	return e.Transcript
}

// write leaves any error to the next Flush of r.out.
func (r *Recorder) write(e *render.Entry, lines string) {
	lead := r.appendTime(make([]byte, 0, 64), e.Frame)
	if e.Client != 0 {
		lead = strconv.AppendUint(append(lead, " @"...), uint64(e.Client), 10)
	}
	if e.Block != e.Frame {
		lead = r.appendTime(append(lead, " sent="...), e.Block)
	}
	lead = append(lead, ' ')
	for line := range strings.Lines(lines) {
		r.out.Write(lead)
		r.out.WriteString(strings.TrimSuffix(line, "\n"))
		r.out.WriteByte('\n')
	}
}

// appendTime gives microseconds, which name one frame at any rate. A frame that no run reaches is held
// to what a score can say.
func (r *Recorder) appendTime(text []byte, frame render.Frame) []byte {
	return strconv.AppendFloat(text, min(float64(frame)/float64(r.rate), latestTime), 'f', 6, 64)
}
