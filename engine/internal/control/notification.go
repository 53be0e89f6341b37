package control

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"burble/engine/internal/render"
)

// NotificationType says what a notification reports.
type NotificationType string

// The types of notification.
const (
	Started   NotificationType = "started"
	Ended     NotificationType = "ended"
	Dropped   NotificationType = "dropped"
	Emit      NotificationType = "emit"
	Error     NotificationType = "error"
	Beat      NotificationType = "beat"
	Section   NotificationType = "section"
	Scheduled NotificationType = "scheduled"
	Cued      NotificationType = "cue"
	Onset     NotificationType = "onset"
	Segment   NotificationType = "segment"
	Features  NotificationType = "features"
	Levels    NotificationType = "levels"
	Output    NotificationType = "output"
)

// Notification tells a client what happened on a frame.
type Notification struct {
	Type    NotificationType `json:"type"`
	Frame   int64            `json:"frame"`
	Session string           `json:"session,omitempty"` // only from a Playback
	ID      string           `json:"id,omitempty"`      // for a child, of the instance that a message started
	Event   string           `json:"event,omitempty"`
	Child   bool             `json:"child,omitempty"`   // about an instance that a handler started
	Reason  string           `json:"reason,omitempty"`  // ended, dropped and output
	Name    string           `json:"name,omitempty"`    // emit and section
	Args    []Value          `json:"args,omitzero"`     // emit
	Message string           `json:"message,omitempty"` // error and output

	MusicPosition `json:"-"` // beat and section
	Foreign       bool       `json:"foreign,omitempty"` // the piece is another session's

	// Of a message with a Timing: scheduled, cue and dropped.
	Tag     string `json:"tag,omitempty"`
	Ticket  uint64 `json:"ticket,omitempty"` // numbers such messages, from 1
	Verb    Verb   `json:"verb,omitempty"`
	Command string `json:"command,omitempty"` // of a send

	// Of a subscription. The one that its type names is set, unless it is Withdrawn.
	Subscription string        `json:"subscription,omitempty"` // its tag
	Onset        *BandOnset    `json:"onset,omitempty"`
	Segment      *SongSegment  `json:"segment,omitempty"`
	Features     *SongFeatures `json:"features,omitempty"`
	Levels       *BusLevels    `json:"levels,omitempty"`

	Forecast  bool  `json:"forecast,omitempty"` // it is yet to happen, and may change
	Withdrawn bool  `json:"withdrawn,omitempty"`
	Due       int64 `json:"-"` // the frame foreseen, or Frame if this is no forecast
}

// MusicPosition is a beat of a piece: an instance that has a musical clock of its own.
type MusicPosition struct {
	Piece       uint64  `json:"piece"` // numbers the pieces in the order of their starts, from 1
	Bar         int     `json:"bar"`   // from 0 at the start of the piece
	Beat        int     `json:"beat"`  // from 0 in the bar
	Section     string  `json:"section,omitempty"`
	SectionBar  int     `json:"section_bar"` // from 0 in the section
	Tempo       float64 `json:"tempo"`       // quarter notes a minute
	BeatsPerBar int     `json:"beats_per_bar"`
	BeatUnit    int     `json:"beat_unit"` // 8 in 7/8
	// SongSeconds is the time of the beat in the piece's song. It is nil if there is none.
	SongSeconds *float64 `json:"song_seconds,omitempty"`
}

// PositionOf converts the renderer's form.
func PositionOf(p render.Place) MusicPosition {
	position := MusicPosition{
		Piece: p.Piece, Bar: p.Bar, Beat: p.Beat, Section: p.Section, SectionBar: p.SectionBar,
		Tempo: p.Tempo, BeatsPerBar: p.Meter.Beats, BeatUnit: p.Meter.Unit,
	}
	if p.InSong {
		position.SongSeconds = new(p.SongSeconds)
	}
	return position
}

// MarshalJSON writes the fields that the type has, with bar 0 and beat 0 among them.
func (n Notification) MarshalJSON() ([]byte, error) {
	type fields Notification
	whole := struct {
		fields
		*MusicPosition
		Due *int64 `json:"due,omitempty"`
	}{fields: fields(n)}
	if n.Type == Beat || n.Type == Section {
		whole.MusicPosition = &n.MusicPosition
	}
	if n.Forecast {
		whole.Due = &n.Due
	}
	return json.Marshal(whole)
}

var notificationTypes = [...]NotificationType{
	render.Started: Started, render.Ended: Ended, render.Dropped: Dropped, render.Emitted: Emit, render.Failed: Error,
	render.Beat: Beat, render.Section: Section, render.Scheduled: Scheduled, render.Cued: Cued, render.Lapsed: Dropped,
	render.Onset: Onset, render.Segment: Segment, render.Features: Features,
}

var orderVerbs = [...]Verb{
	render.Start: Start, render.Set: Set, render.Send: Send, render.Stop: Stop, render.Pause: Pause,
	render.Resume: Resume, render.Cue: Cue, render.Cancel: Cancel,
}

func notificationOf(n *render.Notice) Notification {
	out := Notification{
		Type: notificationTypes[n.Kind], Frame: int64(n.Frame), Due: int64(n.Frame), ID: n.ID, Event: n.Event, Child: n.Child,
		Tag: n.Tag, Ticket: n.Ticket, Forecast: n.Forecast || n.Kind == render.Scheduled, Subscription: n.Subscription,
	}
	if n.Song != nil {
		out.describeSong(n)
	}
	if out.Forecast {
		out.Due, out.Withdrawn = int64(n.Due), n.Withdrawn
	}
	switch n.Kind {
	case render.Emitted:
		out.Name, out.Args = n.Name, make([]Value, n.NArgs)
		for i := range out.Args {
			out.Args[i] = ValueOf(n.Args[i])
		}
	case render.Failed:
		out.Message = failure(n)
	case render.Section:
		out.Name = n.Place.Section
		fallthrough
	case render.Beat:
		out.MusicPosition, out.Foreign = PositionOf(n.Place), n.Place.Owner != n.Client
	case render.Ended, render.Dropped, render.Lapsed, render.Scheduled:
		out.Reason = n.Reason
		if n.Ticket != 0 {
			out.Verb, out.Command = VerbOf(n), n.Name
		}
	}
	return out
}

// VerbOf names what a notice's order was to do. A move is a set by then.
func VerbOf(n *render.Notice) Verb {
	if n.Verb == render.Start && (n.ID == "" || n.Child) {
		return Play
	}
	return orderVerbs[n.Verb]
}

// failure words a Failed notice, which the audio thread could only give in pieces.
func failure(n *render.Notice) string {
	var text strings.Builder
	if n.Event != "" {
		text.WriteString(n.Event + ": ")
	}
	text.WriteString(n.Reason)
	if n.Name != "" {
		fmt.Fprintf(&text, " %s", show(n.Name))
	}
	for _, arg := range n.Args[:n.NArgs] {
		fmt.Fprintf(&text, " (%s)", ValueOf(arg))
		if strings.ContainsFunc(arg.Text, unicode.IsControl) { // as "lines\take.wav" comes to
			text.WriteString("; a backslash in quoted text must be doubled")
		}
	}
	return text.String()
}
