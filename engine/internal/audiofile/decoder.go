package audiofile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

// What a file may claim. Past these it is refused at once.
const (
	minRate     = 1000
	maxRate     = 768000
	maxChannels = 64
	maxHours    = 24
)

// maxSample (+120 dB) is far above any real level, and low enough that no filter or mix of samples can overflow.
const maxSample = 1 << 20

var errCutShort = errors.New("the file is cut short")

func promised(stated, present int64) error {
	return fmt.Errorf("%w: its header promises %d bytes, and %d are there", errCutShort, stated, present)
}

// Info describes the sound that a Decoder gives.
type Info struct {
	Channels int // 1 or 2: more are mixed down to stereo
	Rate     int // frames a second
	Frames   int64
}

// span is the frames from start up to, but not including, end.
type span struct{ start, end int64 }

func (s span) length() int64 { return s.end - s.start }

// header is what a file says of itself.
type header struct {
	Info               // with all of the file's channels
	speakers []speaker // one for each channel, or nil if they are not known
	loop     span      // empty if there is none
	unsized  bool      // only decoding can tell whether the file is cut short
}

// A codec reads one format, with all of its channels.
type codec interface {
	// read fills dst, a whole number of frames that the header promised.
	read(dst []float32) error
	seek(frame int64) error
	close()
}

// A Decoder reads a sound file as finite samples with a full scale of 1.
type Decoder struct {
	Info
	codec    codec
	loop     span // the file's own loop, or else all of it
	unsized  bool
	position int64
	downmix  downmix   // nil for mono and stereo files
	unmixed  []float32 // scratch
}

// NewDecoder recognises the format of r by its content.
func NewDecoder(r io.ReadSeeker) (*Decoder, error) {
	codec, h, err := openCodec(r)
	if err != nil {
		return nil, err
	}
	if err := h.checkLimits(); err != nil {
		codec.close()
		return nil, err
	}
	d := &Decoder{Info: h.Info, codec: codec, unsized: h.unsized, loop: span{h.loop.start, min(h.loop.end, h.Frames)}}
	if d.loop.start < 0 || d.loop.end <= d.loop.start {
		d.loop = span{0, h.Frames}
	}
	if h.Channels > 2 {
		d.Channels, d.downmix = 2, newDownmix(h.Channels, h.speakers)
	}
	return d, nil
}

func openCodec(r io.ReadSeeker) (codec, header, error) {
	var magic [12]byte
	err := readAt(r, 0, magic[:])
	if err != nil && err != errCutShort {
		return nil, header{}, err
	}
	size, seekErr := r.Seek(0, io.SeekEnd)
	switch {
	case seekErr != nil:
		return nil, header{}, seekErr
	case size == 0:
		return nil, header{}, errors.New("the file is empty")
	case err != nil:
		return nil, header{}, fmt.Errorf("not a sound file, or one cut short: it has only %d bytes", size)
	case isWAV(magic):
		return openWAV(r, size)
	}
	return openOther(r, size)
}

func (h header) checkLimits() error {
	switch {
	case h.Channels < 1 || h.Channels > maxChannels:
		return fmt.Errorf("the file has %d channels; it must have 1 to %d", h.Channels, maxChannels)
	case h.Rate < minRate || h.Rate > maxRate:
		return fmt.Errorf("the file's sample rate is %d Hz; it must be %d to %d Hz", h.Rate, minRate, maxRate)
	case h.Frames < 0 || h.Frames > int64(h.Rate)*maxHours*3600:
		return fmt.Errorf("the file is longer than the limit of %d hours", maxHours)
	}
	return nil
}

// Read decodes as many frames as fit in interleaved and returns their number, which is smaller only at the end of the
// file. After that it returns io.EOF. A sample that is not finite is read as 0.
func (d *Decoder) Read(interleaved []float32) (frames int, err error) {
	if d.codec == nil {
		return 0, fs.ErrClosed
	}
	if d.position == d.Frames {
		return 0, io.EOF
	}
	want := int(min(int64(len(interleaved)/d.Channels), d.Frames-d.position))
	for frames < want {
		n := min(want-frames, 4096) // bounds the scratch memory
		if err := d.readExactly(interleaved[frames*d.Channels:][:n*d.Channels]); err != nil {
			return frames, fmt.Errorf("%w, at %.1f s of %.1f s", withoutPath(err), d.seconds(d.position), d.seconds(d.Frames))
		}
		frames += n
		d.position += int64(n)
	}
	return frames, nil
}

func (d *Decoder) seconds(frames int64) float64 { return float64(frames) / float64(d.Rate) }

func (d *Decoder) readExactly(dst []float32) error {
	raw := dst
	if d.downmix != nil {
		n := len(dst) / 2 * len(d.downmix)
		d.unmixed = slices.Grow(d.unmixed[:0], n)[:n]
		raw = d.unmixed
	}
	if err := d.codec.read(raw); err != nil {
		return err
	}
	if wav, isWAV := d.codec.(*wavCodec); !isWAV || wav.float { // integers are always in range
		for i, x := range raw {
			if !(x >= -maxSample && x <= maxSample) {
				raw[i] = 0
			}
		}
	}
	if d.downmix != nil {
		d.downmix.apply(dst, raw)
	}
	return nil
}

// SeekFrame makes frame, from 0 to Frames, the next that Read gives.
func (d *Decoder) SeekFrame(frame int64) error {
	if d.codec == nil {
		return fs.ErrClosed
	}
	if frame < 0 || frame > d.Frames {
		return fmt.Errorf("frame %d is outside the file's %d frames", frame, d.Frames)
	}
	if frame < d.Frames {
		if err := d.codec.seek(frame); err != nil {
			return fmt.Errorf("%w, at %.1f s of %.1f s", withoutPath(err), d.seconds(frame), d.seconds(d.Frames))
		}
	}
	d.position = frame
	return nil
}

// checkEnd makes sure that the last frame is there.
func (d *Decoder) checkEnd() error {
	if !d.unsized {
		return nil
	}
	if err := d.SeekFrame(d.Frames - 1); err != nil {
		return err
	}
	_, err := d.Read(make([]float32, d.Channels))
	return err
}

// Close frees the decoder. It does not close the reader.
func (d *Decoder) Close() error {
	if d.codec != nil {
		d.codec.close()
		d.codec = nil
	}
	return nil
}
