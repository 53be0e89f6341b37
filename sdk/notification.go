package sdk

import (
	"fmt"
	"slices"
	"strings"
	"time"

	pb "burble/proto/burble/v1"
)

// maxNews is the most notifications that wait for one Update.
const maxNews = 1 << 16

// Type says what a [Notification] reports. A later release may add types.
type Type string

// The types, each with the fields that it fills.
const (
	Connected    Type = "connected"
	Disconnected Type = "disconnected" // Reason
	Started      Type = "started"
	Ended        Type = "ended"     // Reason
	Dropped      Type = "dropped"   // Reason; and as Scheduled, if it waited for the music
	Emit         Type = "emit"      // Name, Args
	Error        Type = "error"     // Message
	Beat         Type = "beat"      // Position
	Section      Type = "section"   // Name, Position
	Scheduled    Type = "scheduled" // Tag, Ticket, Verb, Command
	Cue          Type = "cue"       // Tag, Ticket
	Onset        Type = "onset"     // Name (the band), Strength, SongSeconds
	SegmentStart Type = "segment"   // Name (the label), Segment, SongSeconds
	Features     Type = "features"  // Moment, Bands, SongSeconds
	Levels       Type = "levels"    // Level, Peak, Centroid, Bands, Spectrum
	Output       Type = "output"    // Reason (the sound card is "lost" or "back"), Message
)

// A Notification reports something that happened, or forecasts it.
type Notification struct {
	Type Type
	// Instance is the handle that it is about, or for a child its ancestor's. It is nil after Play.
	Instance *Instance
	Event    string
	Child    bool // a handler started it
	// Heard is when it reaches the ear, on this machine's clock. That is often still to come.
	Heard time.Time
	Frame int64 // the same moment, in samples since the daemon started

	Reason  string
	Message string
	Name    string
	Args    []any // each a float64 or a string

	Tag           string
	Ticket        int64 // identifies a message that waits for the music
	Verb, Command string

	Position Position
	Foreign  bool // the piece is another client's

	Forecast  bool // it is yet to happen
	Withdrawn bool // this forecast no longer holds; of a subscription, all those from Heard on

	Subscription          *Subscription // the one that asked for it, if any
	SongSeconds           float64
	Strength              float64
	Segment               Segment
	Moment                Moment
	Level, Peak, Centroid float64   // dBFS, dBFS and hertz
	Bands, Spectrum       []float32 // dBFS
}

// String gives a line for a log.
func (n Notification) String() string {
	words := []string{string(n.Type), n.Event, n.Name, n.Verb, n.Command, n.Tag, n.Reason, n.Message}
	for _, arg := range n.Args {
		words = append(words, fmt.Sprint(arg))
	}
	if n.Type == Beat {
		words = append(words, fmt.Sprintf("%d:%d", n.Position.Bar, n.Position.Beat))
	}
	if n.Withdrawn {
		words = append(words, "(withdrawn)")
	} else if n.Forecast {
		words = append(words, "(forecast)")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func (c *Client) responded(l *link, response *pb.SessionResponse) {
	for _, refusal := range response.Refusals {
		c.refused(refusal)
	}
	if lost := response.LostRefusals; lost > 0 {
		c.report(Notification{Type: Error, Message: fmt.Sprintf("%d more messages were refused", lost)})
	}
	for _, received := range response.Notifications {
		n := convert(received)
		n.Heard = l.local(received.HeardUnixNanos)
		if !n.Foreign {
			n.Instance = c.handle(received.Id)
		}
		if received.Subscription != "" {
			if n.Subscription = c.subscriptions[received.Subscription]; n.Subscription == nil {
				continue
			}
			n.Instance = n.Subscription.source
		}
		if n.Type != "" {
			c.report(n)
			c.learn(&n)
		}
	}
}

func (c *Client) handle(id string) *Instance {
	if in := c.instances[id]; in != nil {
		return in
	}
	return c.reserved[id]
}

// learn brings the client's own state up to a notification.
func (c *Client) learn(n *Notification) {
	in := n.Instance
	own := in != nil && !n.Child && in.state != fixed
	switch {
	case n.Type == Cue, n.Type == Dropped && n.Verb == "cue":
		if i := slices.IndexFunc(c.cues, func(cue waitingCue) bool { return cue.tag == n.Tag }); i >= 0 {
			c.cues = slices.Delete(c.cues, i, i+1)
		}
	case n.Type == Beat && !n.Forecast && n.Subscription == nil:
		c.beat(n)
	case !own:
	case n.Type == Started:
		c.settle(in, sounding)
		if in.stopped && in.timing != nil {
			c.enqueue(order{instance: in, message: stopMessage(in, true)})
		} else if in.behind {
			c.catchUp(in)
		}
		if c.events[in.event].piece {
			c.link.nudge()
		}
	case n.Type == Dropped && n.Verb == "stop":
		in.stopping = false
	case n.Type == Ended, n.Type == Dropped && in.state == sent && (n.Verb == "" || n.Verb == "start"):
		c.forget(in)
	}
}

func convert(received *pb.Notification) Notification {
	n := Notification{
		Event: received.Event, Child: received.Child, Frame: received.Due,
		Forecast: received.Forecast, Withdrawn: received.Withdrawn,
	}
	switch t := received.Type.(type) {
	case *pb.Notification_Started:
		n.Type = Started
	case *pb.Notification_Ended:
		n.Type, n.Reason = Ended, t.Ended.Reason
	case *pb.Notification_Dropped:
		d := t.Dropped
		n.Type, n.Reason, n.Tag, n.Ticket, n.Verb, n.Command = Dropped, d.Reason, d.Tag, d.Ticket, d.Verb, d.Command
	case *pb.Notification_Emit:
		n.Type, n.Name = Emit, t.Emit.Name
		for _, arg := range t.Emit.Args {
			if text, ok := arg.Value.(*pb.Value_Text); ok {
				n.Args = append(n.Args, text.Text)
			} else {
				n.Args = append(n.Args, arg.GetNumber())
			}
		}
	case *pb.Notification_Error:
		n.Type, n.Message = Error, t.Error.Message
	case *pb.Notification_Beat:
		n.Type, n.Position, n.Foreign = Beat, position(t.Beat.Position), t.Beat.Foreign
		n.SongSeconds = n.Position.SongSeconds
	case *pb.Notification_Section:
		n.Type, n.Name, n.Position, n.Foreign = Section, t.Section.Name, position(t.Section.Position), t.Section.Foreign
	case *pb.Notification_Scheduled:
		s := t.Scheduled
		n.Type, n.Tag, n.Ticket, n.Verb, n.Command = Scheduled, s.Tag, s.Ticket, s.Verb, s.Command
	case *pb.Notification_Cue:
		n.Type, n.Tag, n.Ticket = Cue, t.Cue.Tag, t.Cue.Ticket
	case *pb.Notification_Onset:
		n.Type, n.Name, n.Strength, n.SongSeconds = Onset, t.Onset.Band, t.Onset.Strength, t.Onset.SongSeconds
	case *pb.Notification_Segment:
		n.Type, n.Segment = SegmentStart, segment(t.Segment.Segment)
		n.Name, n.SongSeconds = n.Segment.Label, n.Segment.Start
	case *pb.Notification_Features:
		n.Type, n.Moment, n.Bands, n.SongSeconds = Features, moment(t.Features), t.Features.Bands, t.Features.SongSeconds
	case *pb.Notification_Output:
		n.Type, n.Reason, n.Message = Output, t.Output.Reason, t.Output.Message
	case *pb.Notification_Levels:
		l := t.Levels
		n.Type, n.Level, n.Peak, n.Centroid, n.Bands, n.Spectrum = Levels, l.Level, l.Peak, l.Centroid, l.Bands, l.Spectrum
	}
	if strings.HasPrefix(n.Tag, ownTag) {
		n.Tag = ""
	}
	return n
}
