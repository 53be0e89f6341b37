package osc

import (
	"fmt"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"burble/cmd/internal/osc/wire"
	"burble/engine"
)

const (
	helloAddress = "/burble/hello"
	proveAddress = "/burble/prove"
	byeAddress   = "/burble/bye"
	syncAddress  = "/burble/sync"
	lineAddress  = "/burble/line"
	errorAddress = "/burble/error"
)

// requests are the addresses that are no verb. Those that ask something are answered at once, whatever their time tag.
var requests = map[string]func(s *Server, at wire.TimeTag, args []wire.Arg) error{
	helloAddress:       (*Server).hello,
	proveAddress:       (*Server).prove,
	byeAddress:         (*Server).bye,
	syncAddress:        (*Server).sync,
	"/burble/restore":  (*Server).restore,
	lineAddress:        (*Server).line,
	batchAddress:       func(*Server, wire.TimeTag, []wire.Arg) error { return errBatch },
	"/burble/status":   (*Server).status,
	"/burble/clock":    (*Server).clock,
	"/burble/position": (*Server).position,
	"/burble/describe": (*Server).describe,
	// To refuse this would start an endless exchange with a client that echoes what it gets.
	errorAddress: func(*Server, wire.TimeTag, []wire.Arg) error { return nil },
}

// status replies with each counter as a name and a value.
func (s *Server) status(wire.TimeTag, []wire.Arg) error {
	r := s.sender().reply("/burble/status/reply")
	status := s.host.Status().ProtoReflect()
	fields := status.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		name, value := string(field.Name()), status.Get(field)
		switch field.Kind() {
		case protoreflect.StringKind:
			r.text(name).text(value.String())
		case protoreflect.BoolKind:
			r.text(name).flag(value.Bool())
		case protoreflect.DoubleKind:
			r.text(name).number(value.Float())
		case protoreflect.Int32Kind, protoreflect.Int64Kind:
			r.text(name).count(value.Int())
		}
	}
	r.send()
	return nil
}

// serialOf reads the number by which a client tells a late reply from the one that it awaits.
func serialOf(args []wire.Arg) int32 {
	if len(args) == 0 {
		return 0
	}
	return int32(args[0].Number)
}

func (s *Server) clock(_ wire.TimeTag, args []wire.Arg) error {
	now := time.Now()
	s.sender().reply("/burble/clock/reply").integer(serialOf(args)).count(s.host.Output.FrameAt(now)).time(now).
		integer(int32(s.host.Engine.Rate())).count(s.host.Engine.Frame()).send()
	return nil
}

// describe lists the project's names, or with one of them as its argument, that one's controls.
// Asking in two steps keeps a large project from overflowing the client's socket.
func (s *Server) describe(_ wire.TimeTag, args []wire.Arg) error {
	c, owners := s.sender(), ownersOf(s.host.Engine.Project().Describe())
	if len(args) == 0 {
		for some := range slices.Chunk(owners, namesAPacket) {
			r := c.reply("/burble/describe/names")
			for _, owner := range some {
				r.text(owner.Name)
			}
			r.send()
		}
		c.reply("/burble/describe/done").text("").integer(int32(len(owners))).send()
		return nil
	}
	name := string(args[0].Bytes)
	i := slices.IndexFunc(owners, func(owner engine.EventInfo) bool { return owner.Name == name })
	if i < 0 {
		return fmt.Errorf("there is no %.60q to describe; /burble/describe with no argument lists the names", name)
	}
	describeOwner(c, owners[i])
	return nil
}

const namesAPacket = 40

// ownersOf lists all that has controls: events by name, and the rest by their reserved IDs.
func ownersOf(d engine.Description) []engine.EventInfo {
	owners := append(d.Events, engine.EventInfo{Name: "global", Params: d.Globals})
	for _, bus := range d.Buses {
		bus.Name = "bus." + bus.Name
		owners = append(owners, bus)
	}
	for _, snapshot := range d.Snapshots {
		owners = append(owners, engine.EventInfo{Name: "snapshot." + snapshot.Name, Doc: snapshot.Doc})
	}
	return owners
}

func describeOwner(c *client, owner engine.EventInfo) {
	c.reply("/burble/describe/event").text(owner.Name).text(owner.Doc).flag(owner.Oneshot).text(owner.Bus).flag(owner.Piece).send()
	for _, p := range owner.Params {
		low, high := math.Inf(-1), math.Inf(1)
		if p.Min != nil {
			low, high = *p.Min, *p.Max
		}
		r := c.reply("/burble/describe/param").text(owner.Name).text(p.Name).text(p.Doc).
			value(p.Default).text(p.Unit).number(low).number(high)
		for _, choice := range p.Choices {
			r.text(choice)
		}
		r.send()
	}
	for _, command := range owner.Commands {
		r := c.reply("/burble/describe/command").text(owner.Name).text(command.Name).text(command.Doc)
		for _, arg := range command.Args {
			r.text(arg.Name)
		}
		r.send()
	}
	for _, s := range owner.Sections {
		c.reply("/burble/describe/section").text(owner.Name).text(s.Name).number(s.Bars).
			integer(int32(s.BeatsPerBar)).integer(int32(s.BeatUnit)).flag(s.Transition).flag(s.Ending).send()
	}
	for _, track := range owner.Tracks {
		c.reply("/burble/describe/track").text(owner.Name).text(track.Name).send()
	}
	count := len(owner.Params) + len(owner.Commands) + len(owner.Sections) + len(owner.Tracks)
	c.reply("/burble/describe/done").text(owner.Name).integer(int32(count)).send()
}
