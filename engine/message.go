package engine

import (
	"io"

	"burble/engine/internal/control"
)

// Message is one request from a game. Its fields are Verb; ID (all but play); Event (start, play);
// Params (start, play, set); Command (send); Args (send, and X Y [Z] of move); and Now (stop).
// Its String method gives the line that ParseMessage reads.
type Message = control.Message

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

// ScoreLine is one timed message of a score. Its fields are Seconds, Message, Line (in the file) and
// Caption (the comment lines directly above it). Its Frame method gives the time at a sample rate.
type ScoreLine = control.ScoreLine

// ReadScore reads a score and sorts it by time. The error lists the faulty lines, each as name:line.
func ReadScore(name string, r io.Reader) ([]ScoreLine, error) { return control.ReadScore(name, r) }

// Notification tells a session what happened. Its fields are Type, Frame, ID, Event and Child (a
// handler started the instance), with Reason for ended and dropped, Name and Args for emit, and
// Message for error. As JSON they have the same names in lower case.
type Notification = control.Notification

// NotificationType says what a notification reports. Its text is the type's name in JSON.
type NotificationType = control.NotificationType

// The types of notification.
const (
	Started = control.Started
	Ended   = control.Ended
	Dropped = control.Dropped
	Emit    = control.Emit
	Error   = control.Error
)
