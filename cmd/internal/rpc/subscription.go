package rpc

import (
	"burble/cmd/internal/host"
	"burble/engine"
	pb "burble/proto/burble/v1"
)

func subscription(s *pb.Subscribe) *engine.Subscription {
	return &engine.Subscription{
		Tag: s.Tag, Topic: s.Topic, Ahead: s.Ahead, Beat: int(s.Beat), Odd: s.Odd, Even: s.Even, Band: s.Band, Above: s.Above, Every: s.Every,
	}
}

// A song's findings are nil in a notification that withdraws them.

func onset(o *engine.BandOnset) *pb.Onset {
	if o == nil {
		return &pb.Onset{}
	}
	return &pb.Onset{Band: host.ValidText(o.Band), Strength: float64(o.Strength), SongSeconds: o.SongSeconds}
}

func segmentStart(s *engine.SongSegment) *pb.SegmentStart {
	if s == nil {
		return &pb.SegmentStart{}
	}
	return &pb.SegmentStart{Index: int32(s.Index), Segment: songSegment(s.Segment)}
}

func features(f *engine.SongFeatures) *pb.Features {
	if f == nil {
		return &pb.Features{}
	}
	return &pb.Features{
		SongSeconds: f.SongSeconds, Loudness: float64(f.Loudness), Centroid: float64(f.Centroid), Bpm: float64(f.BPM),
		Intensity: float64(f.Intensity), IntensitySegment: float64(f.IntensitySegment), IntensityAhead: float64(f.IntensityAhead),
		Chroma: f.Chroma[:], Bands: f.Bands,
	}
}

func levels(l *engine.BusLevels) *pb.Levels {
	return &pb.Levels{Level: float64(l.Level), Peak: float64(l.Peak), Centroid: float64(l.Centroid), Bands: l.Bands, Spectrum: l.Spectrum[:]}
}
