package audiofile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unsafe"
)

// Values from sndfile.h.
const (
	sfRead          = 0x10
	sfGetInstrument = 0x10D0
	sfNoLoop        = 800
	sfUnrecognised  = 1
	sfContainerMask = 0xFFF0000
	sfFLAC          = 0x170000
	sfEncodingMask  = 0xFFFF
	sfVorbis        = 0x60
	sfOpus          = 0x64
	sfLayer1        = 0x80
	sfLayer3        = 0x82
	sfUnknownLength = math.MaxInt64
)

// pipedAIFFSize is the least that a program states for an AIFF whose length it does not know.
const pipedAIFFSize = 0x7F000000

var errUnrecognised = errors.New("not a sound file that can be read: use WAV, Ogg Vorbis, Opus, MP3, FLAC or AIFF")

// sndfileCodec reads a file through libsndfile.
type sndfileCodec struct {
	lib      *library
	file     *virtualFile
	id       uintptr
	handle   uintptr
	info     sfInfo
	position int64     // of the next frame, or lost
	skipped  []float32 // scratch
}

// openOther opens what the WAV reader cannot. libsndfile takes a file that is cut short for a shorter sound and keeps
// tags to itself, so each container is looked over here first.
func openOther(r io.ReadSeeker, size int64) (codec, header, error) {
	file := &virtualFile{r: r, part: span{skipID3(r, 0), size}}
	var magic [8]byte
	if err := readAt(r, file.part.start, magic[:]); err != nil {
		return nil, header{}, err
	}
	switch string(magic[:4]) {
	case "OggS":
		return openOgg(file)
	case "fLaC":
		return openFLAC(file)
	case "FORM":
		if stated := int64(be.Uint32(magic[4:])); stated > size && stated < pipedAIFFSize {
			return nil, header{}, promised(stated+8, size)
		}
	}
	if _, isFrame := parseMP3Frame(magic[:]); isFrame || file.part.start > 0 {
		return openMP3(file)
	}
	codec, h, err := openSndfile(file)
	if err == errUnrecognised {
		return openMP3(file) // a recording of a broadcast starts in the middle of a frame
	}
	return codec, h, err
}

func openSndfile(file *virtualFile) (*sndfileCodec, header, error) {
	lib, err := libsndfile()
	if err != nil {
		return nil, header{}, err
	}
	c := &sndfileCodec{lib: lib, file: file, id: lastVirtualID.Add(1)}
	virtualFiles.Store(c.id, file)
	if err = c.open(); err == nil && c.info.frames == sfUnknownLength {
		err = c.measure()
	}
	if err != nil {
		c.close()
		return nil, header{}, err
	}
	return c, header{Info: Info{int(c.info.channels), int(c.info.rate), c.info.frames}, loop: c.instrumentLoop()}, nil
}

// open starts from the first frame with a fresh decoder.
func (c *sndfileCodec) open() error {
	if c.handle != 0 {
		c.lib.close(c.handle)
	}
	c.lib.opening.Lock()
	defer c.lib.opening.Unlock()
	c.file.position, c.position, c.file.err = 0, lost, nil
	var info sfInfo
	if c.handle = c.lib.openVirtual(callbacks(), sfRead, &info, c.id); c.handle == 0 {
		return c.failure()
	}
	if c.position = 0; c.info.channels == 0 {
		c.info = info
	}
	return nil
}

// measure counts the frames of a file that was written to a pipe, and so does not state them.
func (c *sndfileCodec) measure() error {
	scratch := make([]float32, 4096*c.info.channels)
	frames, limit := int64(0), int64(c.info.rate)*maxHours*3600
	for frames <= limit {
		n := c.lib.readFloat(c.handle, &scratch[0], int64(len(scratch)))
		if n <= 0 {
			break
		}
		frames += n / int64(c.info.channels)
	}
	c.info.frames = frames
	return c.open()
}

func (c *sndfileCodec) instrumentLoop() span {
	var instrument sfInstrument
	found := c.lib.command(c.handle, sfGetInstrument, &instrument, int32(unsafe.Sizeof(instrument)))
	if loop := instrument.loops[0]; found != 0 && instrument.loopCount > 0 && loop.mode != sfNoLoop {
		return span{int64(loop.start), int64(loop.end)}
	}
	return span{}
}

func (c *sndfileCodec) failure() error {
	switch code := c.lib.errorCode(c.handle); {
	case c.file.err != nil:
		return c.file.err
	case code == sfUnrecognised:
		return errUnrecognised
	case code == 0:
		return fmt.Errorf("%w or damaged", errCutShort)
	}
	cause := strings.Trim(strings.TrimPrefix(c.lib.errorText(c.handle), "Error"), " :.")
	return fmt.Errorf("the file is damaged, cut short or in an unknown encoding (%s)", cause)
}

func (c *sndfileCodec) close() {
	if c.handle != 0 {
		c.lib.close(c.handle)
	}
	virtualFiles.Delete(c.id)
}
