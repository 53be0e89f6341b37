package osc

import "burble/engine"

// songSeconds adds the time of a beat in its piece's song, or 0 if there is none.
func (r *reply) songSeconds(p engine.MusicPosition) *reply {
	if p.SongSeconds == nil {
		return r.number(0)
	}
	return r.number(*p.SongSeconds)
}

// finding adds what a subscription reports. One that withdraws forecasts has nothing.
func (r *reply) finding(n engine.Notification) {
	if o := n.Onset; o != nil {
		r.text(o.Band).numbers(o.Strength).number(o.SongSeconds)
	}
	if s := n.Segment; s != nil {
		r.integer(int32(s.Index)).text(s.Label).number(s.Start).number(s.End).number(s.BPM).number(s.Energy).number(s.Loudness)
	}
	if f := n.Features; f != nil {
		r.number(f.SongSeconds).numbers(f.Loudness, f.Centroid, f.BPM, f.Intensity, f.IntensitySegment, f.IntensityAhead)
		r.numbers(f.Chroma[:]...).numbers(f.Bands...)
	}
	if l := n.Levels; l != nil {
		r.numbers(l.Level, l.Peak, l.Centroid).numbers(l.Bands...).numbers(l.Spectrum[:]...)
	}
}

func (r *reply) numbers(all ...float32) *reply {
	for _, x := range all {
		r.builder.Float32(x)
	}
	return r
}
