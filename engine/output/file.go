package output

import (
	"cmp"
	"fmt"
	"time"

	"burble/engine/internal/audiofile"
)

const (
	fileInterval = 100 * time.Millisecond // between writes
	fileBacklog  = 5 * time.Second        // how far the disk may fall behind before sound is dropped
)

// openFile creates the WAV file. Its attendant does the writing, so a slow disk never holds up the audio thread.
func (s *Stream) openFile() (attendant, error) {
	file, err := audiofile.Create(s.config.Name, s.config.Rate, channels)
	if err != nil {
		return nil, err
	}
	return func(ended <-chan struct{}) error {
		failure := s.copyTo(file.Write, ended)
		if err := cmp.Or(failure, file.Close()); err != nil {
			return fmt.Errorf("output %s is incomplete: %w", s.config.Name, err)
		}
		return nil
	}, nil
}

// copyTo empties the FIFO into write until the audio thread has ended. After
// a failure it goes on emptying the FIFO, and writes no more.
func (s *Stream) copyTo(write func([]float32) error, ended <-chan struct{}) (failure error) {
	chunk := make([]float32, channels*s.clock.rate.frames(2*fileInterval))
	tick := time.NewTicker(fileInterval)
	defer tick.Stop()
	for last := false; !last; {
		select {
		case <-tick.C:
		case <-ended:
			last = true
		}
		for s.fifo.queued() > 0 {
			_, frames := s.fifo.take(chunk)
			if failure != nil {
				continue
			}
			if failure = write(chunk[:frames*channels]); failure != nil {
				s.report(WriteFailed, failure)
			}
		}
	}
	return failure
}
