package rpc

import (
	"time"

	"burble/cmd/internal/host"
	"burble/engine"
	pb "burble/proto/burble/v1"
)

func notification(n engine.Notification, heard time.Time) *pb.Notification {
	out := &pb.Notification{
		Frame: n.Frame, HeardUnixNanos: heard.UnixNano(), Id: host.ValidText(n.ID), Event: n.Event, Child: n.Child,
		Forecast: n.Forecast, Withdrawn: n.Withdrawn, Due: n.Due, Subscription: host.ValidText(n.Subscription),
	}
	tag, ticket, verb, command := host.ValidText(n.Tag), int64(n.Ticket), string(n.Verb), host.ValidText(n.Command)
	switch n.Type {
	case engine.Started:
		out.Type = &pb.Notification_Started{Started: &pb.Started{}}
	case engine.Ended:
		out.Type = &pb.Notification_Ended{Ended: &pb.Ended{Reason: n.Reason}}
	case engine.Dropped:
		out.Type = &pb.Notification_Dropped{Dropped: &pb.Dropped{Reason: n.Reason, Tag: tag, Ticket: ticket, Verb: verb, Command: command}}
	case engine.Emit:
		out.Type = &pb.Notification_Emit{Emit: &pb.Emit{Name: n.Name, Args: each(n.Args, value)}}
	case engine.Error:
		out.Type = &pb.Notification_Error{Error: &pb.Error{Message: host.ValidText(n.Message)}}
	case engine.Beat:
		out.Type = &pb.Notification_Beat{Beat: &pb.Beat{Position: host.Position(n.MusicPosition), Foreign: n.Foreign}}
	case engine.Section:
		out.Type = &pb.Notification_Section{Section: &pb.Section{Name: n.Name, Position: host.Position(n.MusicPosition), Foreign: n.Foreign}}
	case engine.Scheduled:
		out.Type = &pb.Notification_Scheduled{Scheduled: &pb.Scheduled{Tag: tag, Ticket: ticket, Verb: verb, Command: command}}
	case engine.Cued:
		out.Type = &pb.Notification_Cue{Cue: &pb.Cued{Tag: tag, Ticket: ticket}}
	case engine.Onset:
		out.Type = &pb.Notification_Onset{Onset: onset(n.Onset)}
	case engine.Segment:
		out.Type = &pb.Notification_Segment{Segment: segmentStart(n.Segment)}
	case engine.Features:
		out.Type = &pb.Notification_Features{Features: features(n.Features)}
	case engine.Output:
		out.Type = &pb.Notification_Output{Output: &pb.OutputChange{Reason: n.Reason, Message: host.ValidText(n.Message)}}
	case engine.Levels:
		out.Type = &pb.Notification_Levels{Levels: levels(n.Levels)}
	}
	return out
}

func value(v engine.Value) *pb.Value {
	if v.IsText() {
		return &pb.Value{Value: &pb.Value_Text{Text: host.ValidText(v.Text())}}
	}
	return &pb.Value{Value: &pb.Value_Number{Number: v.Number()}}
}

func description(d engine.Description) *pb.DescribeResponse {
	return &pb.DescribeResponse{
		Events: each(d.Events, eventInfo), Globals: each(d.Globals, paramInfo),
		Buses: each(d.Buses, eventInfo), Snapshots: each(d.Snapshots, snapshotInfo),
	}
}

func eventInfo(e engine.EventInfo) *pb.EventInfo {
	return &pb.EventInfo{
		Name: e.Name, Doc: e.Doc, File: host.ValidText(e.File), Library: e.Library, Oneshot: e.Oneshot, Bus: e.Bus,
		Params: each(e.Params, paramInfo), Commands: each(e.Commands, commandInfo),
		Piece: e.Piece, Sections: each(e.Sections, sectionInfo), Tracks: each(e.Tracks, trackInfo),
	}
}

func sectionInfo(s engine.SectionInfo) *pb.SectionInfo {
	return &pb.SectionInfo{
		Name: s.Name, Bars: s.Bars, BeatsPerBar: int32(s.BeatsPerBar), BeatUnit: int32(s.BeatUnit),
		Transition: s.Transition, Ending: s.Ending,
	}
}

func trackInfo(t engine.TrackInfo) *pb.TrackInfo { return &pb.TrackInfo{Name: t.Name} }

func paramInfo(p engine.ParamInfo) *pb.ParamInfo {
	info := &pb.ParamInfo{Name: p.Name, Doc: p.Doc, Unit: p.Unit, Choices: each(p.Choices, host.ValidText)}
	if !p.Required {
		info.DefaultValue = value(p.Default)
	}
	if p.Min != nil {
		info.Range = &pb.Range{Min: *p.Min, Max: *p.Max}
	}
	return info
}

func commandInfo(c engine.CommandInfo) *pb.CommandInfo {
	return &pb.CommandInfo{Name: c.Name, Doc: c.Doc, Args: each(c.Args, paramInfo)}
}

func snapshotInfo(s engine.SnapshotInfo) *pb.SnapshotInfo {
	return &pb.SnapshotInfo{Name: s.Name, Doc: s.Doc, Fade: s.Fade}
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
