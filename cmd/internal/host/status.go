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
		LostNotifications: s.LostNotifications, Starved: s.Starved,
	}
}

// Census lists the instances and the buses as they are after the next block.
func (h *Host) Census(ctx context.Context) (instances []*pb.InstanceStatus, buses []*pb.BusStatus, err error) {
	census, err := h.Engine.Census(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, in := range census.Instances {
		instances = append(instances, h.instanceStatus(in))
	}
	for _, bus := range census.Buses {
		buses = append(buses, &pb.BusStatus{
			Name: bus.Name, PeakLeft: bus.Peak[0], PeakRight: bus.Peak[1], RmsLeft: bus.RMS[0], RmsRight: bus.RMS[1],
			Gain: bus.Gain, Paused: bus.Paused,
		})
	}
	return instances, buses, nil
}

func (h *Host) instanceStatus(in engine.InstanceStatus) *pb.InstanceStatus {
	h.mu.Lock()
	defer h.mu.Unlock()
	return &pb.InstanceStatus{
		Session: int64(in.Session), Client: ValidText(h.names[in.Session]), Id: ValidText(in.ID),
		Event: in.Event, Child: in.Child, Bus: in.Bus, Age: in.Age,
		X: in.Position[0], Y: in.Position[1], Z: in.Position[2],
		Distance: in.Distance, Audibility: in.Audibility, Silent: in.Silent,
	}
}

// ValidText makes text fit for a protobuf string. OSC and file names may bring any bytes, and one
// that is not UTF-8 would fail the whole response.
func ValidText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
