package host

import (
	"context"
	"strings"

	"burble/engine"
	pb "burble/proto/burble/v1"
)

// Status returns the counters of the engine, the output and the servers. Every protocol reports
// them under the names that the gRPC contract gives them.
func (h *Host) Status() *pb.StatusResponse {
	s, out := h.Engine.Status(), h.Output.Stats()
	return &pb.StatusResponse{
		Output: ValidText(h.Output.Name()), OutputLost: out.Lost, SampleRate: int32(s.Rate), Frame: s.Frame,
		LatencyMs: out.Latency.Seconds() * 1000, Load: out.Load,
		Sessions: int64(s.Sessions), Instances: s.Instances, Voices: s.Voices, Virtual: s.Virtual, Waiting: s.Waiting,
		Underruns: out.Underruns, Applied: s.Applied, Late: s.Late, Refused: s.Refused, Malformed: h.malformed.Load(),
		UnknownIds: s.UnknownIDs, Started: s.Started, Dropped: s.Dropped, Stolen: s.Stolen, NotFinite: s.NotFinite,
		LostNotifications: s.LostNotifications, Starved: s.Starved, UploadBytes: s.UploadBytes,
		VoiceBudget: s.VoiceBudget, Overloads: s.Overloads, Shed: s.Shed,
		Denied: h.denied.Load(), Discarded: h.discarded.Load(),
	}
}

// StatusWithLists adds the lists that a request asks for, as they are after the next block.
func (h *Host) StatusWithLists(ctx context.Context, request *pb.StatusRequest) (_ *pb.StatusResponse, err error) {
	var census engine.Census
	if request.ListInstances || request.ListBuses || request.ListPieces {
		if census, err = h.Engine.Census(ctx); err != nil {
			return nil, err
		}
	}
	status := h.Status()
	if request.ListInstances {
		for _, in := range census.Instances {
			status.InstanceList = append(status.InstanceList, h.instanceStatus(in))
		}
	}
	if request.ListBuses {
		for _, bus := range census.Buses {
			status.Buses = append(status.Buses, &pb.BusStatus{
				Name: bus.Name, PeakLeft: bus.Peak[0], PeakRight: bus.Peak[1], RmsLeft: bus.RMS[0], RmsRight: bus.RMS[1],
				Gain: bus.Gain, Paused: bus.Paused,
			})
		}
	}
	if request.ListPieces {
		for _, piece := range census.Pieces {
			status.Pieces = append(status.Pieces, h.PieceStatus(piece))
		}
	}
	return status, nil
}

func (h *Host) instanceStatus(in engine.InstanceStatus) *pb.InstanceStatus {
	return &pb.InstanceStatus{
		Session: int64(in.Session), Client: h.nameOf(in.Session), Id: ValidText(in.ID),
		Event: in.Event, Child: in.Child, Bus: in.Bus, Age: in.Age,
		X: in.Position[0], Y: in.Position[1], Z: in.Position[2],
		Distance: in.Distance, Audibility: in.Audibility, Silent: in.Silent,
	}
}

// PieceStatus converts the engine's form, and adds the name of the piece's client.
func (h *Host) PieceStatus(p engine.PieceStatus) *pb.PieceStatus {
	return &pb.PieceStatus{
		Session: int64(p.Session), Client: h.nameOf(p.Session), Id: ValidText(p.ID), Event: p.Event, Child: p.Child,
		Position: Position(p.MusicPosition), Fraction: p.Fraction, Next: p.Next, Key: p.Key, Paused: p.Paused, Leads: p.Leads,
	}
}

// Position converts the engine's form.
func Position(p engine.MusicPosition) *pb.MusicPosition {
	return &pb.MusicPosition{
		Piece: int64(p.Piece), Bar: int32(p.Bar), Beat: int32(p.Beat), Section: p.Section, SectionBar: int32(p.SectionBar),
		Tempo: p.Tempo, BeatsPerBar: int32(p.BeatsPerBar), BeatUnit: int32(p.BeatUnit), SongSeconds: p.SongSeconds,
	}
}

func (h *Host) nameOf(session int) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return ValidText(h.names[session])
}

// ValidText makes text fit for a protobuf string. OSC and file names may bring any bytes, and one
// that is not UTF-8 would fail the whole response.
func ValidText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
