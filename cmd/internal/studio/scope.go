package studio

import (
	"encoding/binary"
	"math"

	"burble/cmd/internal/plot"
	"burble/engine"
)

const (
	windowFrames    = 2048 // of the oscilloscope, and of each column of a spectrogram
	spectrogramRows = 256
	columnsASecond  = 60
	floorDecibels   = -100
)

// spectrogram has a byte for each cell, column after column.
type spectrogram struct {
	Columns int     `json:"columns"`
	Rows    int     `json:"rows"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Cells   []byte  `json:"cells"`

	spectrum *plot.Spectrum
}

func newSpectrogram(rate int) *spectrogram {
	s := plot.NewSpectrum(rate, windowFrames, spectrogramRows)
	return &spectrogram{Rows: spectrogramRows, Low: s.Low, High: s.High, Cells: []byte{}, spectrum: s}
}

func (s *spectrogram) add(frame func(i int) complex128) {
	for _, power := range s.spectrum.Take(frame) {
		s.Cells = append(s.Cells, byte(math.Round(255*min(max(1-10*math.Log10(power)/floorDecibels, 0), 1))))
	}
	s.Columns++
}

// floats packs samples, which JSON then has as base64.
func floats(samples []float32) []byte {
	packed := make([]byte, 0, 4*len(samples))
	for _, x := range samples {
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(x))
	}
	return packed
}

// scope follows a bus for an oscilloscope and a spectrogram.
type scope struct {
	bus     string
	tap     *engine.Tap
	sound   []float32 // interleaved, and at least a window long
	hop     int       // frames between columns
	next    int       // the frame of sound at which the next column's window starts
	columns *spectrogram
}

func newScope(e *engine.Engine, bus string) *scope {
	hop := e.Rate() / columnsASecond
	return &scope{bus: bus, tap: e.Tap(bus), sound: make([]float32, 2*windowFrames), hop: hop, next: hop, columns: newSpectrogram(e.Rate())}
}

// news holds memory that the next call overwrites.
func (s *scope) news() object {
	s.sound = s.tap.Read(s.sound)
	s.columns.Columns, s.columns.Cells = 0, s.columns.Cells[:0]
	spare := len(s.sound)/2 - windowFrames
	for ; s.next <= spare; s.next += s.hop {
		window := s.sound[2*s.next:]
		s.columns.add(func(i int) complex128 { return complex(float64(window[2*i]), float64(window[2*i+1])) })
	}
	s.sound, s.next = s.sound[:copy(s.sound, s.sound[2*spare:])], s.next-spare
	var left, right [windowFrames]float32
	for i := range windowFrames {
		left[i], right[i] = s.sound[2*i], s.sound[2*i+1]
	}
	return object{"bus": s.bus, "left": floats(left[:]), "right": floats(right[:]), "spectrogram": s.columns}
}
