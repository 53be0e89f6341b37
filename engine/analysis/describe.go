package analysis

import (
	"context"
	"math"
	"slices"
	"sort"

	"burble/engine/analysis/internal/form"
	"burble/engine/analysis/internal/rhythm"
	"burble/engine/analysis/internal/spectral"
)

// faintest is the momentary loudness, in LUFS, that a song must pass at some time if it is not to count as silent.
const faintest = -70

// describe turns features into a Song.
func describe(ctx context.Context, f *spectral.Features, seconds float64, o Options) (*Song, error) {
	s, momentary := emptySong(seconds, o.Bands), f.Momentary()
	if len(momentary) == 0 || spectral.LUFS(float64(slices.Max(momentary))) <= faintest {
		return s, nil
	}
	flux := f.Flux()
	onsets := f.Onsets(flux, o.Sensitivity)
	s.Onsets, s.Strengths = listOnsets(onsets)
	if o.Sensitivity != 1 { // the beats must not depend on it
		onsets = f.Onsets(flux, 1)
	}
	for i := range s.Bands {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.Bands[i].describe(f)
	}
	o.Progress(0.77)
	odds, err := rhythm.Listen(ctx, f)
	if err != nil {
		return nil, err
	}
	o.Progress(0.88)
	hints := rhythm.Hints{MinBPM: o.MinBPM, MaxBPM: o.MaxBPM, Factor: o.TempoFactor, Meter: o.Meter}
	s.setGrid(rhythm.Find(ctx, odds, flux, onsets, hints))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	o.Progress(0.94)
	if key, found := form.FindKey(f.Pitches); found {
		s.Key, s.Tonic, s.Minor, s.KeyConfidence = key.String(), key.Tonic, key.Minor, round(key.Confidence, 2)
	}
	s.Loudness = level(spectral.LUFS(spectral.Gated(momentary)))
	s.setForm(f, flux, momentary)
	s.setCurves(f, momentary)
	return s, nil
}

func emptySong(seconds float64, bands []Band) *Song {
	times, values := []float64{}, []float32{}
	s := &Song{
		Version: Version, Seconds: round(seconds, 6), Tonic: -1, Loudness: silent,
		Segments: []Segment{}, Beats: times, Downbeats: times, Onsets: times, Strengths: values,
		Curves: Curves{CurveRate, values, values, values, [][12]float32{}, values, values, values},
	}
	for _, b := range bands {
		s.Bands = append(s.Bands, BandResult{b, times, values, values})
	}
	return s
}

func (b *BandResult) describe(f *spectral.Features) {
	channels := spectral.Between(b.Low, b.High)
	power := f.BandPower(channels)
	b.Onsets, b.Strengths = listOnsets(f.BandOnsets(channels, power, b.Sensitivity))
	b.Energy = convert(power, func(p float64) float64 { return level(spectral.Decibels(p)) })
}

func listOnsets(onsets []spectral.Onset) (times []float64, strengths []float32) {
	times, strengths = make([]float64, len(onsets)), make([]float32, len(onsets))
	for i, o := range onsets {
		times[i], strengths[i] = round(o.Seconds, 3), float32(max(round(o.Strength, 2), 0.01))
	}
	return times, strengths
}

func (s *Song) setGrid(g rhythm.Grid) {
	times := func(found []float64) []float64 {
		within := found[:sort.SearchFloat64s(found, s.Seconds)]
		return convert(within, func(t float64) float64 { return round(t, 4) })
	}
	s.Beats, s.Downbeats = times(g.Beats), times(g.Downbeats)
	s.Pulse, s.BPM, s.Confidence = len(s.Beats) > 0, round(rhythm.BPM(s.Beats), 2), round(g.Confidence, 2)
	s.Meter, s.MeterConfidence = g.Meter, round(g.MeterConfidence, 2)
}

func (s *Song) setForm(f *spectral.Features, flux, momentary []float32) {
	segments := form.Segments(f, flux, s.Beats, s.Downbeats, s.Seconds)
	intensity := form.FindIntensity(momentary, f.Centroid, flux, segments)
	for _, segment := range segments {
		start, end := round(segment.Start, 6), round(segment.End, 6)
		beats := s.Beats[sort.SearchFloat64s(s.Beats, start):sort.SearchFloat64s(s.Beats, end)]
		s.Segments = append(s.Segments, Segment{
			Start: start, End: end, Label: form.Label(segment.Kind),
			BPM: round(rhythm.BPM(beats), 2), Energy: round(intensity.Energy(segment), 2),
			Loudness: level(spectral.LUFS(spectral.Gated(momentary[int(start*CurveRate):min(int(end*CurveRate)+1, len(momentary))]))),
		})
	}
	c, hundredths := &s.Curves, func(x float64) float64 { return round(x, 2) }
	c.Intensity = convert(intensity.Song, hundredths)
	c.IntensitySegment = convert(intensity.Segment, hundredths)
	c.IntensityAhead = convert(intensity.Ahead, hundredths)
}

func (s *Song) setCurves(f *spectral.Features, momentary []float32) {
	c := &s.Curves
	c.Loudness = convert(momentary, func(p float64) float64 { return level(spectral.LUFS(p)) })
	c.Centroid = convert(f.Centroid, math.Round)
	c.BPM, c.Chroma = make([]float32, len(momentary)), make([][12]float32, len(momentary))
	for i, pitches := range f.Pitches {
		if s.Pulse { // over the four beats around
			last := float64(len(s.Beats) - 1)
			from := max(min(s.BeatAt(float64(i)/CurveRate)-2, last-4), 0)
			c.BPM[i] = float32(round(4*60/(s.TimeOf(from+4)-s.TimeOf(from)), 1))
		}
		if c.Loudness[i] <= faintest {
			c.Centroid[i] = 0
			continue
		}
		chroma := &c.Chroma[i]
		for class := range chroma {
			chroma[class] = pitches.Bass[class] + pitches.Treble[class]
		}
		strongest := slices.Max(chroma[:]) + 1e-12
		for class, x := range chroma {
			chroma[class] = float32(round(float64(x/strongest), 2))
		}
	}
}

func convert[T float32 | float64](values []T, by func(float64) float64) []T {
	converted := make([]T, len(values))
	for i, x := range values {
		converted[i] = T(by(float64(x)))
	}
	return converted
}

// round keeps the JSON short. Adding 0 turns -0 into 0.
func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale)/scale + 0
}

func level(decibels float64) float64 { return max(round(decibels, 1), silent) }
