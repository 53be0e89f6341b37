package engine

import (
	"io"

	"burble/engine/internal/control"
)

// Message is one request from a game. Its fields are Verb; ID; Event (start, play); Params
// (start, play, set); Command (send); Args (send, and X Y [Z] of move); Now (stop); Tag (cue,
// cancel, unsubscribe); Foresight (forecast); Subscription (subscribe); and At, which makes it wait for the music.
// Its String method gives the line that ParseMessage reads.
type Message = control.Message

// Timing makes a message wait for the next line of a grid. Its fields are Grid, such as "bar", and
// the optional Within (seconds), Priority, Tag (for a cancel) and Of (the ID of the piece).
type Timing = control.Timing

// Foresight asks for notifications ahead of time. Its fields are Ahead (seconds; 0 ends it); Beats,
// Bars and Sections, of which none stands for all; and Everyone, for other sessions' pieces too.
type Foresight = control.Foresight

// Subscription asks for notifications about the message's ID. Its fields are Tag; Topic ("beats",
// "onsets", "segments", "features" or "levels"); Ahead (seconds); Beat (from 1), Odd or Even for
// beats; Band and Above (the least strength) for onsets; and Every (seconds) for features and levels.
type Subscription = control.Subscription

// Param is one name=value of a message. Its fields are Name and Value.
type Param = control.Param

// Value is a number or text, made by Number, Text or Quoted, and read by its methods IsText,
// Number and Text.
type Value = control.Value

// Verb says what a message does. Its text is the message's first word.
type Verb = control.Verb

// The verbs.
const (
	Start  = control.Start
	Play   = control.Play
	Set    = control.Set
	Move   = control.Move
	Send   = control.Send
	Stop   = control.Stop
	Pause  = control.Pause
	Resume = control.Resume

	At       = control.At // for NewMessage; its result has the verb that follows, and a Timing
	Cue      = control.Cue
	Cancel   = control.Cancel
	Forecast = control.Forecast

	Subscribe   = control.Subscribe
	Unsubscribe = control.Unsubscribe
)

// Verbs lists every verb.
func Verbs() []Verb { return control.Verbs() }

// Number makes a value in the base unit of whatever it is given to: hertz, seconds or a factor.
func Number(x float64) Value { return control.Number(x) }

// Text makes a value that also serves as a number if it reads as one, as "440Hz" and "C#3" do.
func Text(s string) Value { return control.Text(s) }

// Quoted makes text that never serves as a number.
func Quoted(s string) Value { return control.Quoted(s) }

// NewMessage builds a message from the values that follow its verb, as OSC carries them: a
// name=value is two values. It keeps no reference to the slice. Give an integer ID beyond 2^53 as Text.
func NewMessage(verb Verb, values ...Value) (Message, error) {
	return control.NewMessage(verb, values...)
}

// ParseMessage reads a message such as "set car1 rpm=3000". Give it one line, or the words that a
// shell has split, which may then hold spaces.
func ParseMessage(words ...string) (Message, error) { return control.ParseWords(words) }

// ScoreLine is one timed message of a score. Its fields are Seconds, Session, Message, Line (in the
// file) and Caption (the comment lines directly above it). Its Frame method gives the time at a sample rate.
type ScoreLine = control.ScoreLine

// ReadScore lists a score's messages by time, without its directives. Its error is LoadScore's.
func ReadScore(name string, r io.Reader) ([]ScoreLine, error) { return control.ReadScore(name, r) }

// Notification tells a session what happened. Its fields are Type, Frame, ID, Event and Child (a
// handler started the instance), and by type:
//
//	ended      Reason
//	emit       Name and Args
//	error      Message
//	beat       those of its MusicPosition, and Foreign (the piece is another session's)
//	section    the same, and Name
//	scheduled  Ticket (which numbers the messages with a Timing), Tag, Verb and Command
//	dropped    Reason, and the same if it was such a message
//	cue        Tag and Ticket
//	onset      Onset, which points to a BandOnset
//	segment    Segment, to a SongSegment
//	features   Features, to a SongFeatures
//	levels     Levels, to a BusLevels
//	output     Reason, which is "lost" or "back", and Message (the cause of a loss)
//
// Subscription is the tag of the one that asked for it. With Withdrawn it takes back all of that
// one's forecasts from Due on, and those four are nil.
//
// Forecast marks a scheduled, or a beat or section that is told ahead of time. Due is then the frame
// foreseen, and otherwise Frame. A forecast is sent again if it changes, and with Withdrawn if it no
// longer holds. As JSON the fields have the same names in lower case.
type Notification = control.Notification

// MusicPosition is a beat of a piece of music. Its fields are Piece (which numbers the pieces), Bar,
// Beat, Section, SectionBar, Tempo (quarter notes a minute), BeatsPerBar and BeatUnit, and
// SongSeconds, which points to the time of the beat in the piece's song if it plays one.
type MusicPosition = control.MusicPosition

// BandOnset is the start of a note or a hit. Its fields are Band, Strength (0 to 1) and SongSeconds.
type BandOnset = control.BandOnset

// SongSegment is the segment that a song has come to. Its fields are Index and those of an analysis.Segment.
type SongSegment = control.SongSegment

// SongFeatures holds a song's curves at one time. Its fields are SongSeconds, Loudness, Centroid, BPM,
// Intensity, IntensitySegment, IntensityAhead, Chroma, and Bands (the energy of each, in dBFS).
type SongFeatures = control.SongFeatures

// BusLevels describes the last 20 ms of a bus. Its fields are Level, Peak, Centroid, Bands and
// Spectrum, as in an analysis.Reading.
type BusLevels = control.BusLevels

// NotificationType says what a notification reports. Its text is the type's name in JSON.
type NotificationType = control.NotificationType

// The types of notification.
const (
	Started   = control.Started
	Ended     = control.Ended
	Dropped   = control.Dropped
	Emit      = control.Emit
	Error     = control.Error
	Beat      = control.Beat
	Section   = control.Section
	Scheduled = control.Scheduled
	Cued      = control.Cued
	Onset     = control.Onset
	Segment   = control.Segment
	Features  = control.Features
	Levels    = control.Levels
	Output    = control.Output
)
