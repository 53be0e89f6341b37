package audiofile

import (
	"io"
	"math"
	"slices"
)

// A frame must decode to the same bits however it was reached, or a render would depend on the order in which its
// pages were loaded. libsndfile's own seek does not give that for lossy formats.
const (
	lost    = math.MaxInt64 // the position after a failure
	leadIn  = 1 << 14       // frames decoded and dropped after a seek; covers the bit reservoir of an 8 kbit/s MP3
	runSize = 1 << 18       // frames between the restarts of a decoder that never forgets
	// vorbisTail is the most frames that an Ogg page holds with the usual block size. A seek into the last page lands
	// on the wrong frame.
	vorbisTail = 255 * 1024
	// flacTail is the largest usual block. A seek into the last block can take as long as decoding the whole file.
	flacTail = 1 << 14
)

func (c *sndfileCodec) encoding() int32 { return c.info.format & sfEncodingMask }

func (c *sndfileCodec) isMPEG() bool { return c.encoding() >= sfLayer1 && c.encoding() <= sfLayer3 }

// neverForgets reports whether the decoder's past shows in its output even after a lead-in. Such a file is always
// decoded in the same runs, each with a fresh decoder. In Opus speech the past shows at -56 dB. In an MP3
// it is only the last bit, which is let go in a long file, as each restart has to scan from the start.
func (c *sndfileCodec) neverForgets() bool {
	const longMP3 = 10 * 60 // seconds
	return c.encoding() == sfOpus || c.isMPEG() && c.info.frames < longMP3*int64(c.info.rate)
}

func (c *sndfileCodec) read(dst []float32) error {
	for len(dst) > 0 {
		n := min(int64(len(dst)), (runSize-c.position%runSize)*int64(c.info.channels))
		if err := c.decode(dst[:n]); err != nil {
			return err
		}
		if dst = dst[n:]; c.position%runSize == 0 && c.position < c.info.frames && c.neverForgets() {
			if err := c.restart(c.position-leadIn, c.position); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *sndfileCodec) decode(dst []float32) error {
	if c.position == lost || c.lib.readFloat(c.handle, &dst[0], int64(len(dst))) != int64(len(dst)) {
		c.position = lost
		return c.failure()
	}
	c.position += int64(len(dst)) / int64(c.info.channels)
	return nil
}

func (c *sndfileCodec) seek(frame int64) error {
	from := frame // where decoding has to start
	switch {
	case c.neverForgets():
		if run := frame - frame%runSize; c.position < run || c.position > frame {
			return c.restart(run-leadIn, frame)
		}
		return c.skipTo(frame)
	case c.encoding() == sfVorbis:
		from = min(frame, c.info.frames-vorbisTail) - leadIn
	case c.isMPEG():
		from = frame - leadIn
	case c.info.format&sfContainerMask == sfFLAC:
		from = min(frame, c.info.frames-flacTail)
	case c.info.seekable == 0:
		from = 0
	}
	switch {
	case c.position >= from && c.position <= frame:
	case from <= 0 || c.position == lost || c.encoding() == sfVorbis || !c.jump(from):
		return c.restart(from, frame)
	}
	return c.skipTo(frame)
}

// restart reaches frame with a fresh decoder, which starts at from or, if it cannot seek, at the beginning.
func (c *sndfileCodec) restart(from, frame int64) error {
	err := c.open()
	if err == nil && from > 0 && !c.jump(from) {
		err = c.open()
	}
	if err != nil {
		return err
	}
	return c.skipTo(frame)
}

func (c *sndfileCodec) jump(frame int64) bool {
	c.position = frame
	return c.lib.seek(c.handle, frame, io.SeekStart) == frame
}

func (c *sndfileCodec) skipTo(frame int64) error {
	for c.position < frame {
		n := int(min(frame-c.position, 4096)) * int(c.info.channels)
		c.skipped = slices.Grow(c.skipped[:0], n)[:n]
		if err := c.decode(c.skipped); err != nil {
			return err
		}
	}
	return nil
}
