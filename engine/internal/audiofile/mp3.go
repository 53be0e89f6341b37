package audiofile

import (
	"bufio"
	"io"
)

// mp3Frame is what the header of an MPEG Layer III frame says.
type mp3Frame struct {
	size   int // in bytes
	tagAt  int // where a Xing tag would start: after the side information
	stream int // the bits that stay the same all through a file
}

var (
	mp3Kilobits = [2][15]int{
		{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}, // MPEG 1
		{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},     // MPEG 2 and 2.5
	}
	mp3Rates    = [4][3]int{0: {11025, 12000, 8000}, 2: {22050, 24000, 16000}, 3: {44100, 48000, 32000}}
	mp3SideInfo = [2][2]int{{32, 17}, {17, 9}} // bytes, by version and by stereo or mono
)

const (
	maxMP3Frame = 1441
	mp3Search   = 64 << 10 // how far into a file its first frame may be
)

func parseMP3Frame(h []byte) (mp3Frame, bool) {
	if len(h) < 4 || h[0] != 0xFF || h[1]&0xE6 != 0xE2 {
		return mp3Frame{}, false
	}
	version, bitrate, rate, padding := h[1]>>3&3, h[2]>>4, h[2]>>2&3, int(h[2]>>1&1)
	if version == 1 || bitrate == 0 || bitrate == 15 || rate == 3 {
		return mp3Frame{}, false
	}
	halfSize, mono := 0, 0
	if version != 3 {
		halfSize = 1
	}
	if h[3]>>6 == 3 {
		mono = 1
	}
	return mp3Frame{
		size:   (144000>>halfSize)*mp3Kilobits[halfSize][bitrate]/mp3Rates[version][rate] + padding,
		tagAt:  4 + mp3SideInfo[halfSize][mono],
		stream: int(version)<<3 | int(rate)<<1 | mono,
	}, true
}

// startsMP3Run tells a frame from a chance pattern by the two that follow it, or by the end of the data.
func startsMP3Run(data []byte) bool {
	first, _ := parseMP3Frame(data)
	for range 3 {
		frame, ok := parseMP3Frame(data)
		if !ok || frame.stream != first.stream || frame.size > len(data) {
			return false
		}
		if data = data[frame.size:]; len(data) == 0 {
			break
		}
	}
	return true
}

// skipID3 gives the offset after any ID3v2 tags that start at an offset.
func skipID3(r io.ReadSeeker, at int64) int64 {
	for tag := make([]byte, 10); readAt(r, at, tag) == nil && string(tag[:3]) == "ID3"; {
		at += 10 + int64(tag[6]&127)<<21 + int64(tag[7]&127)<<14 + int64(tag[8]&127)<<7 + int64(tag[9]&127)
		if tag[5]&0x10 != 0 { // a footer
			at += 10
		}
	}
	return at
}

// openMP3 makes sure that the stream starts with a Xing tag that counts its frames. Without one libsndfile guesses the
// length from the first frame's bit rate, and stops there.
func openMP3(file *virtualFile) (codec, header, error) {
	head := make([]byte, min(file.part.length(), mp3Search))
	if err := readAt(file.r, file.part.start, head); err != nil {
		return nil, header{}, err
	}
	skip := 0
	for skip < len(head) && !startsMP3Run(head[skip:]) {
		skip++
	}
	if skip == len(head) {
		return openSndfile(file) // Layer I or II, a free bit rate, or not MPEG at all
	}
	file.part.start += int64(skip)
	first, _ := parseMP3Frame(head[skip:])
	if frames, length, tagged := readXing(head[skip:][first.tagAt:first.size]); tagged {
		if length > file.part.length() {
			return nil, header{}, promised(length, file.part.length())
		}
		if frames > 0 && !continuesAt(file, length) {
			if length > 0 {
				file.part.end = file.part.start + length // the decoder complains on stderr of large tags at the end
			}
			return openSndfile(file)
		}
		file.part.start += int64(first.size)
	}
	frames, end, err := countMP3Frames(file, first.stream)
	if err != nil {
		return nil, header{}, err
	}
	file.prefix, file.part.end = xingFrame(head[skip:], frames), end
	return openSndfile(file)
}

// readXing gives the number of frames and bytes that a tag states, or 0 for those it leaves out.
func readXing(tag []byte) (frames, length int64, tagged bool) {
	if len(tag) < 16 || string(tag[:4]) != "Xing" && string(tag[:4]) != "Info" {
		return 0, 0, false
	}
	flags, fields := be.Uint32(tag[4:]), tag[8:]
	if flags&1 != 0 {
		frames, fields = int64(be.Uint32(fields)), fields[4:]
	}
	if flags&2 != 0 {
		length = int64(be.Uint32(fields))
	}
	return frames, length, true
}

// continuesAt reports whether more frames follow the length that a tag states, as when files have been joined.
func continuesAt(file *virtualFile, length int64) bool {
	next := make([]byte, 4)
	if length == 0 || readAt(file.r, skipID3(file.r, file.part.start+length), next) != nil {
		return false
	}
	_, isFrame := parseMP3Frame(next)
	return isFrame
}

// countMP3Frames walks the whole stream, past any rubbish in it, and also gives the end of the last whole frame.
func countMP3Frames(file *virtualFile, stream int) (frames uint32, end int64, err error) {
	at, err := file.r.Seek(file.part.start, io.SeekStart)
	if err != nil {
		return 0, 0, err
	}
	end = at
	for r := bufio.NewReaderSize(file.r, mp3Search); ; {
		data, err := r.Peek(3 * maxMP3Frame)
		if err != nil && err != io.EOF {
			return 0, 0, err
		}
		if len(data) == 0 {
			return frames, end, nil
		}
		step := 1
		if frame, ok := parseMP3Frame(data); ok && frame.stream == stream && frame.size <= len(data) && (at == end || startsMP3Run(data)) {
			frames, step, end = frames+1, frame.size, at+int64(frame.size)
		}
		r.Discard(step)
		at += int64(step)
	}
}

// xingFrame makes a silent frame, of the same kind as like, whose tag states a number of frames.
func xingFrame(like []byte, frames uint32) []byte {
	const noChecksum, middleBitrate, hasFrames = 1, 9 << 4, 1
	head := []byte{0xFF, like[1] | noChecksum, middleBitrate | like[2]&0x0C, like[3]}
	frame, _ := parseMP3Frame(head)
	data := make([]byte, frame.size)
	copy(data, head)
	copy(data[frame.tagAt:], be.AppendUint32(be.AppendUint32([]byte("Xing"), hasFrames), frames))
	return data
}
