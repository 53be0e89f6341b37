package rpc

import (
	"burble/engine/analysis"
	pb "burble/proto/burble/v1"
)

func analysisOptions(o *pb.AnalysisOptions) analysis.Options {
	return analysis.Options{
		Bands: each(o.GetBands(), func(b *pb.Band) analysis.Band {
			return analysis.Band{Name: b.Name, Low: b.Low, High: b.High, Sensitivity: b.Sensitivity}
		}),
		Sensitivity: o.GetSensitivity(), MinBPM: o.GetMinBpm(), MaxBPM: o.GetMaxBpm(), TempoFactor: o.GetTempoFactor(), Meter: int(o.GetMeter()),
	}
}

func songAnalysis(s *analysis.Song) *pb.SongAnalysis {
	c := &s.Curves
	chroma := make([]float32, 0, 12*len(c.Chroma))
	for i := range c.Chroma {
		chroma = append(chroma, c.Chroma[i][:]...)
	}
	return &pb.SongAnalysis{
		Seconds: s.Seconds, Pulse: s.Pulse, Bpm: s.BPM, Confidence: s.Confidence, Meter: int32(s.Meter), MeterConfidence: s.MeterConfidence,
		Key: s.Key, Tonic: int32(s.Tonic), Minor: s.Minor, KeyConfidence: s.KeyConfidence, Loudness: s.Loudness,
		Segments: each(s.Segments, songSegment), Beats: s.Beats, Downbeats: s.Downbeats, Onsets: s.Onsets, Strengths: s.Strengths,
		Bands: each(s.Bands, bandAnalysis),
		Curves: &pb.SongCurves{
			Rate: int32(c.Rate), Loudness: c.Loudness, Centroid: c.Centroid, Bpm: c.BPM, Chroma: chroma,
			Intensity: c.Intensity, IntensitySegment: c.IntensitySegment, IntensityAhead: c.IntensityAhead,
		},
	}
}

func songSegment(s analysis.Segment) *pb.SongSegment {
	return &pb.SongSegment{Start: s.Start, End: s.End, Label: s.Label, Bpm: s.BPM, Energy: s.Energy, Loudness: s.Loudness}
}

func bandAnalysis(b analysis.BandResult) *pb.BandAnalysis {
	return &pb.BandAnalysis{
		Band:   &pb.Band{Name: b.Name, Low: b.Low, High: b.High, Sensitivity: b.Sensitivity},
		Onsets: b.Onsets, Strengths: b.Strengths, Energy: b.Energy,
	}
}
