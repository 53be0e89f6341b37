package survey

import (
	"cmp"
	"context"
	"fmt"
	"image/png"
	"io"
	"math"
	"path/filepath"

	"burble/cmd/internal/plot"
	"burble/cmd/internal/progress"
	"burble/engine"
	"burble/engine/analysis"
)

// replay decodes the song once more, for the plot and the clicks.
func (j Job) replay(ctx context.Context, file io.ReadSeeker, song *analysis.Song, drafts drafts) error {
	if j.Plot == "" && j.Click == "" {
		return nil
	}
	from, to := j.From, min(cmp.Or(j.To, song.Seconds), song.Seconds)
	if from > 0 && from >= to {
		return fmt.Errorf("--from is %g s, but the song lasts only %g s", from, song.Seconds)
	}
	var (
		sound    *plot.Sound
		wav      *engine.WAVWriter
		writeErr error
		frame    int64
	)
	begin := func(rate int) {
		sound = plot.NewSound(rate, from, int64(math.Round((to-from)*float64(rate))))
		if j.Click != "" {
			wav, writeErr = engine.CreateWAV(drafts[j.Click].Name, rate)
		}
	}
	bar := progress.New(j.Log, "writing")
	defer bar.Clear()
	err := analysis.Decode(ctx, file, func(rate int, piece []float32) error {
		if sound == nil {
			begin(rate)
		}
		if skip := 2 * max(int64(from*float64(rate))-frame, 0); j.Plot != "" && skip < int64(len(piece)) {
			sound.Write(piece[skip:])
		}
		if wav != nil {
			addClicks(piece, frame, rate, song)
			writeErr = wav.Write(piece)
		}
		frame += int64(len(piece) / 2)
		bar.Show(float64(frame) / float64(rate) / song.Seconds)
		return writeErr
	})
	if sound == nil && err == nil {
		begin(48000) // for a file with no frames
	}
	if wav != nil {
		writeErr = cmp.Or(writeErr, wav.Close())
	}
	switch {
	case writeErr != nil:
		return drafts[j.Click].Explain(writeErr)
	case err != nil:
		return j.explain(err)
	}
	return drafts.write(j.Plot, func(w io.Writer) error {
		return png.Encode(w, draw(sound, filepath.Base(j.Song), song).RGBA)
	})
}
