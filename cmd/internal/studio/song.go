package studio

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"sync/atomic"

	"burble/engine/analysis"
)

// These are the engine's limits on an upload.
const (
	mostSongBytes   = 256 << 20
	mostSongMinutes = 20
)

const (
	mostColumns = 4096
	uploadName  = "studio"
)

// song is a file that was dropped on a page, with its sound in mono for drawing.
type song struct {
	id    string
	file  []byte
	rate  int
	sound []int16
}

// songSlot holds the last song alone, since one may take hundreds of megabytes.
type songSlot struct{ atomic.Pointer[song] }

func (slot *songSlot) find(id string) (*song, error) {
	if s := slot.Load(); s != nil && s.id == id {
		return s, nil
	}
	return nil, errors.New("that song is no longer here: drop it again")
}

func (s *Studio) receiveSong(w http.ResponseWriter, r *http.Request) {
	file, err := []byte(nil), error(&http.MaxBytesError{})
	if r.ContentLength <= mostSongBytes {
		file, err = io.ReadAll(http.MaxBytesReader(w, r.Body, mostSongBytes))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("the file has more than %d MB", mostSongBytes>>20), http.StatusRequestEntityTooLarge)
		return
	}
	dropped := &song{id: rand.Text(), file: file}
	if err == nil {
		err = analysis.Decode(r.Context(), bytes.NewReader(file), dropped.add)
	}
	if err == nil && len(dropped.sound) == 0 {
		err = errors.New("the file holds no sound")
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.song.Store(dropped)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"song": dropped.id}) // the page may have gone
}

func (s *song) add(rate int, interleaved []float32) error {
	if s.rate = rate; len(s.sound) > mostSongMinutes*60*rate {
		return fmt.Errorf("the song is longer than %d minutes", mostSongMinutes)
	}
	for i := 0; i+1 < len(interleaved); i += 2 {
		s.sound = append(s.sound, int16(min(max((interleaved[i]+interleaved[i+1])/2, -1), 1)*math.MaxInt16))
	}
	return nil
}

// at gives silence outside the song.
func (s *song) at(frame int) float32 {
	if frame < 0 || frame >= len(s.sound) {
		return 0
	}
	return float32(s.sound[frame]) / math.MaxInt16
}

// analyze gives up the page's last analysis, if that is still going on.
func (p *page) analyze(params struct {
	Song  string
	Bands []analysis.Band
}) (any, error) {
	s, err := p.song.find(params.Song)
	if err != nil {
		return nil, err
	}
	p.stopAnalysis()
	ctx, stop := context.WithCancel(p.ctx)
	p.stopAnalysis = stop
	return later(func() (any, error) {
		defer stop()
		found, err := p.session.Upload(ctx, uploadName, bytes.NewReader(s.file), analysis.Options{Bands: params.Bands})
		if errors.Is(err, context.Canceled) {
			return nil, errors.New("a later analysis has taken its place")
		} else if err != nil {
			return nil, err
		}
		bands := []object{}
		for _, b := range found.Bands {
			bands = append(bands, object{"name": b.Name, "low": b.Low, "high": b.High, "sensitivity": b.Sensitivity, "onsets": b.Onsets, "strengths": b.Strengths})
		}
		return object{
			"seconds": found.Seconds, "pulse": found.Pulse, "bpm": found.BPM, "meter": found.Meter, "key": found.Key, "loudness": found.Loudness,
			"beats": found.Beats, "downbeats": found.Downbeats, "onsets": found.Onsets, "segments": found.Segments, "bands": bands,
		}, nil
	}), nil
}

func (p *page) picture(params struct {
	Song     string
	From, To float64
	Columns  int
}) (any, error) {
	s, err := p.song.find(params.Song)
	switch {
	case err != nil:
		return nil, err
	case params.Columns < 1 || params.Columns > mostColumns:
		return nil, fmt.Errorf("a picture has from 1 to %d columns, not %d", mostColumns, params.Columns)
	case params.From >= params.To || max(-params.From, params.To) > 2*mostSongMinutes*60:
		return nil, fmt.Errorf("a song has no stretch from %v to %v seconds", params.From, params.To)
	}
	return p.inTurn(func() (any, error) { return s.picture(params.From, params.To, params.Columns), nil }), nil
}

func (s *song) picture(from, to float64, columns int) object {
	frameOf := func(column int) int {
		return int(math.Floor((from + (to-from)*float64(column)/float64(columns)) * float64(s.rate)))
	}
	least, greatest, spectra := make([]float32, columns), make([]float32, columns), newSpectrogram(s.rate)
	for column := range columns {
		first, end := frameOf(column), frameOf(column+1)
		low, high := s.at(first), s.at(first)
		for frame := max(first, 0); frame < min(end, len(s.sound)); frame++ {
			low, high = min(low, s.at(frame)), max(high, s.at(frame))
		}
		least[column], greatest[column] = low, high
		spectra.add(func(i int) complex128 {
			x := float64(s.at((first+end-windowFrames)/2 + i))
			return complex(x, x)
		})
	}
	return object{"wave": object{"min": floats(least), "max": floats(greatest)}, "spectrogram": spectra}
}
