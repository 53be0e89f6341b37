package audiofile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

var le, be = binary.LittleEndian, binary.BigEndian

// Format tags of a WAV's fmt chunk.
const (
	tagInteger    = 1
	tagFloat      = 3
	tagExtensible = 0xFFFE
)

// wavCodec reads the data chunk of an integer or float WAV.
type wavCodec struct {
	r         io.ReadSeeker
	start     int64 // of the samples, in bytes
	offset    int64 // of the next frame, in bytes
	width     int   // bytes in a sample
	frameSize int64
	float     bool
	raw       []byte // scratch
}

func isWAV(magic [12]byte) bool {
	return slices.Contains([]string{"RIFF", "RF64", "BW64"}, string(magic[:4])) && string(magic[8:]) == "WAVE"
}

func openWAV(r io.ReadSeeker, size int64) (codec, header, error) {
	chunks, err := findChunks(r, size)
	if err != nil {
		return nil, header{}, err
	}
	format := chunks.format
	if len(format) < 16 {
		return nil, header{}, errors.New("damaged WAV file: its fmt chunk is too short")
	}
	tag, frameSize, bits := le.Uint16(format), int(le.Uint16(format[12:])), int(le.Uint16(format[14:]))
	h := header{Info: Info{Channels: int(le.Uint16(format[2:])), Rate: int(le.Uint32(format[4:]))}, loop: samplerLoop(chunks.sampler)}
	if err := h.checkLimits(); err != nil {
		return nil, header{}, err
	}
	if tag == tagExtensible {
		if len(format) < 40 {
			return nil, header{}, errors.New("damaged WAV file: its extensible fmt chunk is too short")
		}
		h.speakers, tag = speakersInMask(le.Uint32(format[20:])), le.Uint16(format[24:])
	}
	if tag != tagInteger && tag != tagFloat {
		codec, other, err := openSndfile(&virtualFile{r: r, part: span{0, size}})
		other.loop = h.loop
		return codec, other, err
	}

	// Samples of 12 or 20 bits sit in the top of a wider container, so only its width matters.
	width := frameSize / h.Channels
	if frameSize%h.Channels != 0 || width*8 < bits || width == 0 {
		return nil, header{}, fmt.Errorf("damaged WAV file: %d channels of %d bits do not make frames of %d bytes", h.Channels, bits, frameSize)
	}
	if tag == tagFloat && width != 4 && width != 8 || tag == tagInteger && width > 4 && width != 8 {
		return nil, header{}, fmt.Errorf("the WAV file has %d-bit samples; save it as 8, 16, 24 or 32-bit integer, or 32 or 64-bit float", width*8)
	}
	h.Frames = chunks.data.length() / int64(frameSize)
	start := chunks.data.start
	return &wavCodec{r: r, start: start, offset: start, width: width, frameSize: int64(frameSize), float: tag == tagFloat}, h, nil
}

func (w *wavCodec) read(dst []float32) error {
	w.raw = slices.Grow(w.raw[:0], len(dst)*w.width)
	raw := w.raw[:len(dst)*w.width]
	if err := readAt(w.r, w.offset, raw); err != nil {
		return err
	}
	w.offset += int64(len(raw))
	if w.float {
		decodeFloats(dst, raw, w.width)
	} else {
		decodeIntegers(dst, raw, w.width)
	}
	return nil
}

func decodeFloats(dst []float32, raw []byte, width int) {
	for i := range dst {
		if width == 4 {
			dst[i] = math.Float32frombits(le.Uint32(raw[4*i:]))
		} else {
			dst[i] = float32(math.Float64frombits(le.Uint64(raw[8*i:])))
		}
	}
}

func decodeIntegers(dst []float32, raw []byte, width int) {
	switch width {
	case 1: // the only unsigned width
		for i := range dst {
			dst[i] = float32(int(raw[i])-128) / (1 << 7)
		}
	case 2:
		for ; len(dst) >= 4 && len(raw) >= 8; dst, raw = dst[4:], raw[8:] { // the usual width, so four at a time
			x := le.Uint64(raw)
			dst[0], dst[1] = float32(int16(x))/(1<<15), float32(int16(x>>16))/(1<<15)
			dst[2], dst[3] = float32(int16(x>>32))/(1<<15), float32(int16(x>>48))/(1<<15)
		}
		for i := range dst {
			dst[i] = float32(int16(le.Uint16(raw[2*i:]))) / (1 << 15)
		}
	case 3:
		for i := range dst {
			dst[i] = float32(int32(int8(raw[3*i+2]))<<16|int32(le.Uint16(raw[3*i:]))) / (1 << 23)
		}
	default: // the top 32 bits are more than a float32 can hold
		for i := range dst {
			dst[i] = float32(int32(le.Uint32(raw[width*(i+1)-4:]))) / (1 << 31)
		}
	}
}

func (w *wavCodec) seek(frame int64) error {
	w.offset = w.start + frame*w.frameSize
	return nil
}

func (w *wavCodec) close() {}
