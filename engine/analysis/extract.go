package analysis

import (
	"context"
	"io"

	"burble/engine/analysis/internal/spectral"
	"burble/engine/internal/audiofile"
)

const (
	pieceFrames     = 8192
	extractionShare = 0.7 // of all the work
)

// extract decodes a song into its features.
func extract(ctx context.Context, decoder *audiofile.Decoder, progress func(float64)) (*spectral.Features, error) {
	r := reading{decoder: decoder, polarity: 1}
	features, err := r.all(ctx, progress)
	if err != nil || r.sum >= r.difference/100 {
		return features, err
	}
	// The channels cancel in a mono mix, as when one was wired backwards.
	if err := decoder.SeekFrame(0); err != nil {
		return nil, err
	}
	r = reading{decoder: decoder, polarity: -1}
	return r.all(ctx, func(float64) {})
}

// A reading is one pass through a song.
type reading struct {
	decoder         *audiofile.Decoder
	polarity        float32 // of the right channel
	sum, difference float64 // the energies of the channels' sum and difference
}

func (r *reading) all(ctx context.Context, progress func(float64)) (*spectral.Features, error) {
	d, rate := r.decoder, r.decoder.Rate
	if !spectral.Takes(rate) {
		rate = 48000
		if d.Rate%11025 == 0 {
			rate = 44100
		}
	}
	extractor := spectral.NewExtractor(rate, float64(d.Frames)/float64(d.Rate))
	resamplers := [2]*audiofile.Resampler{audiofile.NewResampler(d.Rate, rate), audiofile.NewResampler(d.Rate, rate)}
	interleaved := make([]float32, pieceFrames*d.Channels)
	var planes, resampled [2][]float32
	for done := int64(0); ; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		frames, err := d.Read(interleaved)
		if err != nil && err != io.EOF {
			return nil, err
		}
		r.split(&planes, interleaved[:frames*d.Channels])
		for c := range d.Channels {
			resampled[c] = resamplers[c].Append(resampled[c][:0], planes[c])
			if err == io.EOF {
				resampled[c] = resamplers[c].Finish(resampled[c])
			}
		}
		extractor.Write(resampled[0], resampled[1])
		if err == io.EOF {
			return extractor.Finish(), nil
		}
		done += int64(frames)
		progress(extractionShare * float64(done) / float64(d.Frames))
	}
}

func (r *reading) split(planes *[2][]float32, interleaved []float32) {
	if r.decoder.Channels == 1 {
		planes[0] = interleaved
		return
	}
	if planes[0] == nil {
		planes[0], planes[1] = make([]float32, pieceFrames), make([]float32, pieceFrames)
	}
	left, right := planes[0][:len(interleaved)/2], planes[1][:len(interleaved)/2]
	var sum, difference float32
	for i := range left {
		a, b := interleaved[2*i], r.polarity*interleaved[2*i+1]
		left[i], right[i], sum, difference = a, b, sum+(a+b)*(a+b), difference+(a-b)*(a-b)
	}
	*planes, r.sum, r.difference = [2][]float32{left, right}, r.sum+float64(sum), r.difference+float64(difference)
}
