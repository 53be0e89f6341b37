package audiofile

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

const (
	oggHeaderSize = 27
	maxOggPage    = oggHeaderSize + 255 + 255*255
	maxTagBytes   = 16 << 20 // cover art is a tag too
	opusRate      = 48000    // in which Opus counts frames, whatever rate it is decoded at
)

// vorbisSpeakers is the order of Ogg Vorbis and Opus, by number of channels.
var vorbisSpeakers = map[int][]speaker{
	3: {frontLeft, frontCentre, frontRight},
	5: {frontLeft, frontCentre, frontRight, backLeft, backRight},
	6: {frontLeft, frontCentre, frontRight, backLeft, backRight, lowFrequency},
	7: {frontLeft, frontCentre, frontRight, sideLeft, sideRight, backCentre, lowFrequency},
	8: {frontLeft, frontCentre, frontRight, sideLeft, sideRight, backLeft, backRight, lowFrequency},
}

func openOgg(file *virtualFile) (codec, header, error) {
	if err := checkLastOggPage(file); err != nil {
		return nil, header{}, err
	}
	codec, h, err := openSndfile(file)
	if err != nil {
		return nil, header{}, err
	}
	h.speakers = vorbisSpeakers[h.Channels]
	packet := secondOggPacket(file)
	if tags, ok := bytes.CutPrefix(packet, []byte("\x03vorbis")); ok {
		h.loop = taggedLoop(tags, h.Frames)
	} else if tags, ok := bytes.CutPrefix(packet, []byte("OpusTags")); ok && h.Rate > 0 && h.Rate <= opusRate {
		scale := int64(opusRate / h.Rate)
		loop := taggedLoop(tags, h.Frames*scale)
		h.loop = span{loop.start / scale, loop.end / scale}
	}
	return codec, h, nil
}

// oggPage gives the segment sizes of the page that starts data, and its whole size, which is 0 if even that is cut off.
func oggPage(data []byte) (segments []byte, size int) {
	if len(data) < oggHeaderSize || len(data) < oggHeaderSize+int(data[26]) {
		return nil, 0
	}
	segments = data[oggHeaderSize:][:data[26]]
	size = oggHeaderSize + len(segments)
	for _, n := range segments {
		size += int(n)
	}
	return segments, size
}

// checkLastOggPage wants a whole page that either ends the file or is marked as the last.
func checkLastOggPage(file *virtualFile) error {
	const lastOfStream = 4
	tail := make([]byte, min(file.part.length(), 2*maxOggPage))
	if err := readAt(file.r, file.part.end-int64(len(tail)), tail); err != nil {
		return err
	}
	for at := len(tail); ; {
		if at = bytes.LastIndex(tail[:at], []byte("OggS\x00")); at < 0 {
			return fmt.Errorf("%w, in the middle of an Ogg page", errCutShort)
		}
		if _, size := oggPage(tail[at:]); size > 0 && (at+size == len(tail) || at+size < len(tail) && tail[at+5]&lastOfStream != 0) {
			return nil
		}
	}
}

// secondOggPacket gives the packet that holds the tags. The first packet has the first page to itself.
func secondOggPacket(file *virtualFile) []byte {
	var packet []byte
	buffer := make([]byte, maxOggPage)
	for at := file.part.start; at < min(file.part.end, maxTagBytes); {
		page := buffer[:min(maxOggPage, file.part.end-at)]
		if readAt(file.r, at, page) != nil {
			break
		}
		segments, size := oggPage(page)
		if size == 0 || size > len(page) {
			break
		}
		if body := page[oggHeaderSize+len(segments):]; at > file.part.start {
			for _, n := range segments {
				if packet, body = append(packet, body[:n]...), body[n:]; n < 255 {
					return packet
				}
			}
		}
		at += int64(size)
	}
	return nil
}

// openFLAC finds the loop in the tags, or in a smpl chunk that the encoder kept from a WAV.
func openFLAC(file *virtualFile) (codec, header, error) {
	const application, comment, lastBlock = 2, 4, 0x80
	codec, h, err := openSndfile(file)
	if err != nil {
		return nil, header{}, err
	}
	var head [4]byte
	for at := file.part.start + 4; head[0]&lastBlock == 0 && readAt(file.r, at, head[:]) == nil; {
		kind, length := head[0]&^lastBlock, int64(be.Uint32(head[:])&0xFFFFFF)
		if h.loop.length() <= 0 && (kind == comment || kind == application) {
			block := make([]byte, min(length, file.part.length()))
			if readAt(file.r, at+4, block) != nil {
				break
			}
			if kind == comment {
				h.loop = taggedLoop(block, h.Frames)
			} else if len(block) > 12 && string(block[:8]) == "riffsmpl" {
				h.loop = samplerLoop(block[12:])
			}
		}
		at += 4 + length
	}
	h.unsized = true
	return codec, h, nil
}

// taggedLoop reads the Vorbis comments that games use: LOOPSTART with LOOPLENGTH or LOOPEND, in frames, or alone to
// loop to the end.
func taggedLoop(comments []byte, frames int64) span {
	values := map[string]int64{}
	for i := 0; len(comments) >= 4; i++ {
		length := int64(le.Uint32(comments))
		if comments = comments[4:]; i == 1 { // the vendor's name is followed by the number of comments
			continue
		}
		if length > int64(len(comments)) {
			break
		}
		name, text, _ := strings.Cut(string(comments[:min(length, 64)]), "=")
		if value, err := strconv.ParseUint(strings.TrimSpace(text), 10, 48); err == nil {
			values[strings.ReplaceAll(strings.ToUpper(name), "_", "")] = int64(value)
		}
		comments = comments[length:]
	}
	loop := span{values["LOOPSTART"], frames}
	if length := values["LOOPLENGTH"]; length > 0 {
		loop.end = loop.start + length
	} else if end := values["LOOPEND"]; end > 0 {
		loop.end = end
	}
	if loop == (span{0, frames}) {
		return span{}
	}
	return loop
}
