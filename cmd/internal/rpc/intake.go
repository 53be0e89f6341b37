package rpc

import (
	"errors"
	"slices"
	"time"

	"burble/cmd/internal/host"
	"burble/engine"
	pb "burble/proto/burble/v1"
)

var (
	errNoVerb     = errors.New("the message is empty, or of a kind that this daemon does not know")
	errTwoTimings = errors.New("the line begins with at, and the message has that field too")
)

// intake applies batches to one session, in memory that it reuses from each to the next.
type intake struct {
	host    *host.Host
	session *host.Session

	batch    *pb.Batch // says when, but may lack the messages
	messages []engine.Message
	places   []int32 // of each of the messages in its batch
	unread   []refusal
	params   []engine.Param
	values   []engine.Value
}

type refusal struct {
	place int32
	cause error
}

func (in *intake) reset() {
	in.messages, in.places, in.unread = in.messages[:0], in.places[:0], in.unread[:0]
	in.params, in.values = in.params[:0], in.values[:0]
}

// take adds a batch's messages to those that have been read, and keeps its moment and serial.
func (in *intake) take(batch *pb.Batch) {
	in.batch = batch
	for _, sent := range batch.GetMessages() {
		in.add(in.translate(sent))
	}
}

func (in *intake) count() int { return len(in.messages) + len(in.unread) }

func (in *intake) add(message engine.Message, err error) {
	place := int32(in.count())
	if err == nil {
		err = in.session.Admit(message.Verb)
	}
	if err != nil {
		in.unread = append(in.unread, refusal{place, err})
		return
	}
	in.messages, in.places = append(in.messages, message), append(in.places, place)
}

// apply lands what has been taken, and returns the refusals in the order of their messages.
func (in *intake) apply() (refusals []*pb.Refusal) {
	refuse := func(place int32, err error) {
		refusals = append(refusals, &pb.Refusal{Reason: host.ValidText(err.Error()), Serial: in.batch.Serial, Index: place})
	}
	for _, r := range in.unread {
		in.host.Refuse(in.session.Name, r.cause)
		refuse(r.place, r.cause)
	}
	for i, err := range in.session.Apply(in.frame(in.batch), in.messages...) {
		if err != nil {
			refuse(in.places[i], err)
		}
	}
	slices.SortFunc(refusals, func(a, b *pb.Refusal) int { return int(a.Index - b.Index) })
	return refusals
}

func (in *intake) frame(batch *pb.Batch) int64 {
	switch when := batch.GetWhen().(type) {
	case *pb.Batch_Frame:
		return max(when.Frame, 0)
	case *pb.Batch_UnixNanos:
		return in.host.FrameAt(time.Unix(0, when.UnixNanos))
	}
	return engine.Now
}

func (in *intake) translate(sent *pb.Message) (engine.Message, error) {
	message, err := in.translateVerb(sent)
	if at := sent.GetAt(); at != nil && err == nil {
		if message.At != nil {
			return message, errTwoTimings
		}
		message.At = &engine.Timing{Grid: at.Grid, Within: at.Within, Priority: at.Priority, Tag: at.Tag, Of: at.Of}
	}
	return message, err
}

func (in *intake) translateVerb(message *pb.Message) (engine.Message, error) {
	switch m := message.GetVerb().(type) {
	case *pb.Message_Line:
		return engine.ParseMessage(m.Line)
	case *pb.Message_Start:
		return engine.Message{Verb: engine.Start, ID: m.Start.Id, Event: m.Start.Event, Params: in.paramsOf(m.Start.Params)}, nil
	case *pb.Message_Play:
		return engine.Message{Verb: engine.Play, Event: m.Play.Event, Params: in.paramsOf(m.Play.Params)}, nil
	case *pb.Message_Set:
		return engine.Message{Verb: engine.Set, ID: m.Set.Id, Params: in.paramsOf(m.Set.Params)}, nil
	case *pb.Message_Move:
		return engine.Message{Verb: engine.Move, ID: m.Move.Id, Args: in.positionOf(m.Move)}, nil
	case *pb.Message_Send:
		return engine.Message{Verb: engine.Send, ID: m.Send.Id, Command: m.Send.Command, Args: in.argsOf(m.Send.Args)}, nil
	case *pb.Message_Stop:
		return engine.Message{Verb: engine.Stop, ID: m.Stop.Id, Now: m.Stop.Now}, nil
	case *pb.Message_Pause:
		return engine.Message{Verb: engine.Pause, ID: m.Pause.Id}, nil
	case *pb.Message_Resume:
		return engine.Message{Verb: engine.Resume, ID: m.Resume.Id}, nil
	case *pb.Message_Cue:
		return engine.Message{Verb: engine.Cue, Tag: m.Cue.Tag}, nil
	case *pb.Message_Cancel:
		return engine.Message{Verb: engine.Cancel, Tag: m.Cancel.Tag}, nil
	case *pb.Message_Forecast:
		f := m.Forecast
		foresight := &engine.Foresight{Ahead: f.Ahead, Beats: f.Beats, Bars: f.Bars, Sections: f.Sections, Everyone: f.Everyone}
		return engine.Message{Verb: engine.Forecast, Foresight: foresight}, nil
	case *pb.Message_Subscribe:
		return engine.Message{Verb: engine.Subscribe, ID: m.Subscribe.Id, Subscription: subscription(m.Subscribe)}, nil
	case *pb.Message_Unsubscribe:
		return engine.Message{Verb: engine.Unsubscribe, Tag: m.Unsubscribe.Tag}, nil
	}
	return engine.Message{}, errNoVerb
}

func (in *intake) paramsOf(params []*pb.Param) []engine.Param {
	first := len(in.params)
	for _, p := range params {
		value := engine.Number(p.GetNumber())
		if text, ok := p.Value.(*pb.Param_Text); ok {
			value = engine.Text(text.Text)
		}
		in.params = append(in.params, engine.Param{Name: p.Name, Value: value})
	}
	return in.params[first:]
}

func (in *intake) positionOf(move *pb.Move) []engine.Value {
	first := len(in.values)
	in.values = append(in.values, engine.Number(move.X), engine.Number(move.Y))
	if move.Z != nil {
		in.values = append(in.values, engine.Number(*move.Z))
	}
	return in.values[first:]
}

func (in *intake) argsOf(args []*pb.Value) []engine.Value {
	first := len(in.values)
	for _, arg := range args {
		value := engine.Number(arg.GetNumber())
		if text, ok := arg.Value.(*pb.Value_Text); ok {
			value = engine.Text(text.Text)
		}
		in.values = append(in.values, value)
	}
	return in.values[first:]
}
