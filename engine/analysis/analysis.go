// Package analysis listens to music. [Analyze] finds a song's onsets, beats, bars, key, segments and intensity,
// and a [Live] follows sound as it plays.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"burble/engine/internal/audiofile"
)

// ErrTooLong is wrapped by the error for a song that is longer than Options.MaxSeconds.
var ErrTooLong = errors.New("the song is too long")

// Analyze reads a whole sound file, in any format that the engine plays. For one in memory, pass a bytes.Reader.
// It works on the calling goroutine alone, and soon gives up once ctx ends.
// An error names its cause, but not the file.
func Analyze(ctx context.Context, file io.ReadSeeker, options Options) (*Song, error) {
	options, err := options.settle()
	if err != nil {
		return nil, err
	}
	// Opened before the cache is asked, so that what is no song, or too long a one, is refused without being read through.
	decoder, err := audiofile.NewDecoder(file)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	seconds := float64(decoder.Frames) / float64(decoder.Rate)
	if seconds > options.MaxSeconds {
		return nil, fmt.Errorf("%w: it lasts %v, and the limit is %v", ErrTooLong, duration(seconds), duration(options.MaxSeconds))
	}
	entry, err := findEntry(ctx, file, options)
	if err != nil {
		return nil, err
	}
	song := entry.load()
	if song == nil {
		features, err := extract(ctx, decoder, options.Progress)
		if err != nil {
			return nil, err
		}
		if song, err = describe(ctx, features, seconds, options); err != nil {
			return nil, err
		}
		entry.store(song)
	}
	options.Progress(1)
	return song, nil
}

func duration(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond)
}
