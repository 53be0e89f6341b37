package render

import (
	"burble/engine/internal/music"
	"burble/engine/internal/program"
)

// NoticeKind says what a notice reports.
type NoticeKind uint8

// The kinds of notice. Every Start order leads to exactly one Ended, Dropped or Merged that is not
// a Child's, and the renderer keeps room for that one: it is never lost.
const (
	Started NoticeKind = iota
	Ended              // Reason: finished, stopped, stolen, replaced, disconnected, removed or not finite
	Dropped            // a start that never sounded. Reason: limit, cooldown, cancelled, instances, memory, depth, rate or removed
	Merged             // a start that met a live instance of its event and only set params; not for clients
	Emitted            // Name and Args
	Failed             // something could not be done. Reason says why and Name to what; Args may hold the value

	// Beat and Section go to the client that owns the piece, on their Frame, with its ID, Event and
	// Place. A section that only goes round again is not reported.
	//
	// With Forecast they are sent ahead to those who asked (see Foresight), and Due is the frame
	// foreseen. Piece, Kind, Bar and Beat identify a forecast: it is sent again if anything else in
	// it changes, and once more with Withdrawn if it is not going to happen after all.
	Beat
	Section
	// Scheduled says that an order with At is Due on a frame. It is a forecast too, identified by
	// Ticket: it is sent again when Due moves, and with Withdrawn while its piece is paused.
	// It has the order's Verb and Tag, ID (that of a Start, too), Event if it has one, and Name for a command.
	Scheduled
	Cued // a Cue has landed: Tag, and Ticket if it waited
	// Lapsed ends an order with At that will never land, other than a Start, which gets Dropped. Both
	// have the fields of Scheduled, and withdraw it. Reason: too far off, outranked, cancelled or too many waiting.
	Lapsed

	// These answer a Subscription, as a Beat can. Each is of the moment Seconds in Song.
	Onset   // number Index of the band Name
	Segment // number Index
	Features
)

// Notice tells the control side what happened on a frame.
type Notice struct {
	Kind   NoticeKind
	Frame  Frame
	Client Client
	ID     string // of the instance, or for a child of the instance that a message started; empty after `play`
	Child  bool   // a handler started it
	Event  string
	Reason string
	Name   string
	Args   [program.MaxArguments]program.Value
	NArgs  int

	Place     Place
	Due       Frame
	Forecast  bool
	Withdrawn bool
	Ticket    uint64 // numbers the orders with At, from 1
	Verb      Verb
	Tag       string

	Subscription string // its tag
	Song         *program.Song
	Index        int
	Seconds      float64
}

// Place is a beat of a piece: an instance with a tempo, a meter, a key, tracks or sections.
type Place struct {
	Piece       uint64  // numbers the pieces in the order of their starts, from 1
	Owner       Client  // whose ID it goes by
	Bar, Beat   int     // from 0; bars count from the start of the piece
	Section     string  // empty if it has none
	SectionBar  int     // with Section, what `start ID EVENT section= bar=` needs to take it up again
	Tempo       float64 // quarter notes a minute, so a beat lasts 60 / Tempo * 4 / Meter.Unit seconds
	Meter       music.Meter
	InSong      bool
	SongSeconds float64
}

// PieceStatus says where a piece is on the Frame of a Census. What is being heard lies the output's
// latency behind that.
type PieceStatus struct {
	ID, Event string
	Child     bool
	Place
	Fraction float64   // of the beat that has passed
	Next     string    // the section that a waiting `goto` or a transition leads to
	Key      music.Key // as it sounds; it prints as "F# dorian"
	Paused   bool
	Leads    bool // it is the newest, which others follow
}
