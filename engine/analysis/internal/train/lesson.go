package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"burble/engine/analysis/internal/compose"
	"burble/engine/analysis/internal/lanes"
	"burble/engine/analysis/internal/rhythm"
	"burble/engine/analysis/internal/spectral"
)

const (
	lessonSeconds = 16
	lessonRows    = lessonSeconds * rhythm.CueRate
)

// A lesson is a song's cues, and the right answers.
type lesson struct {
	Cues           [lessonRows]lanes.Row
	Beat, Downbeat [lessonRows]float32 // 1 on the row of one, and less on the rows beside it
}

func newLesson(seed int) (l lesson) {
	song := compose.Random(uint64(seed), lessonSeconds)
	extractor := spectral.NewExtractor(compose.Rate, lessonSeconds)
	extractor.Write(song.Samples, nil)
	copy(l.Cues[:], rhythm.Cues(extractor.Finish(), 0, lessonRows))
	mark := func(rows []float32, times []float64) {
		for _, t := range times {
			at := t * rhythm.CueRate
			for row := max(int(at)-1, 0); row < min(int(at)+3, lessonRows); row++ {
				rows[row] = float32(min(max(2-math.Abs(float64(row)-at), 0)/1.5, 1))
			}
		}
	}
	mark(l.Beat[:], song.Beats)
	mark(l.Downbeat[:], song.Downbeats)
	return l
}

// keptLesson makes a lesson, unless it is in folder.
func keptLesson(folder string, seed int) (l lesson, err error) {
	if folder == "" {
		return newLesson(seed), nil
	}
	path := filepath.Join(folder, fmt.Sprint(seed))
	if kept, err := os.ReadFile(path); err == nil {
		_, err = binary.Decode(kept, binary.LittleEndian, &l)
		return l, err
	}
	l = newLesson(seed)
	kept, err := binary.Append(nil, binary.LittleEndian, &l)
	if err != nil {
		return l, err
	}
	return l, os.WriteFile(path, kept, 0o666)
}

// varied gives the lesson with its cues scaled, dropped and blurred by noise, so that no one of them is relied on.
func (l *lesson) varied(random *rand.Rand) *lesson {
	v := *l
	var gains lanes.Row
	overall, noise := math.Exp(0.25*random.NormFloat64()), 0.15*random.Float32()*random.Float32()
	for lane := range gains {
		if random.Float64() > 0.06 {
			gains[lane] = float32(overall * math.Exp(0.2*random.NormFloat64()))
		}
	}
	for row := range v.Cues {
		for lane, gain := range &gains {
			v.Cues[row][lane] = gain*v.Cues[row][lane] + noise*(2*random.Float32()-1)
		}
	}
	return &v
}
