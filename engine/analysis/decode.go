package analysis

import (
	"cmp"
	"context"
	"io"

	"burble/engine/internal/audiofile"
)

// Decode gives write the sound that Analyze hears in a file, a piece at a time: at the file's own rate, with left
// and right in turn. It is for drawing a song, or for marking it with clicks. Write may change the piece, but not keep it.
func Decode(ctx context.Context, file io.ReadSeeker, write func(rate int, interleaved []float32) error) error {
	decoder, err := audiofile.NewDecoder(file)
	if err != nil {
		return err
	}
	defer decoder.Close()
	piece := make([]float32, 2*pieceFrames)
	for {
		frames, err := decoder.Read(piece[:pieceFrames*decoder.Channels])
		if err == io.EOF {
			return nil
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i := frames - 1; i >= 0 && decoder.Channels == 1; i-- {
			piece[2*i], piece[2*i+1] = piece[i], piece[i]
		}
		if err := write(decoder.Rate, piece[:2*frames]); err != nil {
			return err
		}
	}
}
