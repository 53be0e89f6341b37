package rpc

import (
	"errors"
	"slices"
	"time"

	"burble/cmd/internal/host"
	"burble/engine"
	pb "burble/proto/burble/v1"
)

var errNoVerb = errors.New("the message is empty, or of a kind that this daemon does not know")

// intake applies batches to one session, in memory that it reuses from each to the next.
type intake struct {
	host    *host.Host
	session *host.Session

	messages []engine.Message
	places   []int32 // of each of the messages in its batch
	params   []engine.Param
	values   []engine.Value
}

// apply returns the batch's refusals in the order of its messages.
func (in *intake) apply(batch *pb.Batch) (refusals []*pb.Refusal) {
	refuse := func(place int32, err error) {
		refusals = append(refusals, &pb.Refusal{Reason: host.ValidText(err.Error()), Serial: batch.Serial, Index: place})
	}
	in.messages, in.places, in.params, in.values = in.messages[:0], in.places[:0], in.params[:0], in.values[:0]
	for place, sent := range batch.GetMessages() {
		message, err := in.translate(sent)
		if err != nil {
			in.host.Refuse(in.session.Name, err)
			refuse(int32(place), err)
			continue
		}
		in.messages, in.places = append(in.messages, message), append(in.places, int32(place))
	}
	for i, err := range in.session.Apply(in.frame(batch), in.messages...) {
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

func (in *intake) translate(message *pb.Message) (engine.Message, error) {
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
