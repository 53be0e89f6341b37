package audiofile

import (
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	unknownSize = math.MaxUint32 // in a 32-bit size field: the length was not known, or is in the ds64 chunk
	maxChunks   = 10000
)

// wavChunks is what matters of a WAV's chunks.
type wavChunks struct {
	format, sampler []byte // the first bytes of fmt and smpl
	data            span   // in bytes from the start of the file
}

// findChunks walks to the end of the file and ignores the RIFF size, which many programs get wrong.
// Damage is forgiven once the format and all the samples have been found.
func findChunks(r io.ReadSeeker, size int64) (wavChunks, error) {
	var (
		found    wavChunks
		sizes64  []byte
		cutShort bool
	)
	at := int64(12)
	for range maxChunks {
		id, length, err := chunkAt(r, at)
		if err != nil && err != errCutShort {
			return found, err
		}
		if id == "" {
			cutShort = err != nil && at != size
			break
		}
		body := at + 8
		if id == "data" && found.data.start == 0 {
			if length, err = dataLength(r, body, length, size, sizes64); err != nil {
				return found, err
			}
			found.data = span{body, body + length}
		}
		if cutShort = length > size-body; cutShort {
			break
		}
		if keep := map[string]*[]byte{"fmt ": &found.format, "smpl": &found.sampler, "ds64": &sizes64}[id]; keep != nil && *keep == nil {
			*keep = make([]byte, min(length, 64))
			if err := readAt(r, body, *keep); err != nil {
				return found, err
			}
		}
		at = skipPadding(r, body+length, length)
	}
	switch {
	case found.format != nil && found.data.start != 0:
		return found, nil
	case cutShort:
		return found, fmt.Errorf("%w, inside its WAV header", errCutShort)
	case found.format == nil:
		return found, errors.New("damaged WAV file: it has no fmt chunk")
	}
	return found, errors.New("damaged WAV file: it has no data chunk")
}

// chunkAt reads a chunk's header. The id is empty if what lies there cannot be one.
func chunkAt(r io.ReadSeeker, at int64) (id string, length int64, err error) {
	var head [8]byte
	if err := readAt(r, at, head[:]); err != nil {
		return "", 0, err
	}
	for _, c := range head[:4] {
		if c < ' ' || c > '~' {
			return "", 0, nil
		}
	}
	return string(head[:4]), int64(le.Uint32(head[4:])), nil
}

// skipPadding finds the chunk after one that ends at end. An odd length should be followed by a pad byte, which some
// programs leave out and some fill with rubbish. Read one byte off, a header is no header or has the larger length.
func skipPadding(r io.ReadSeeker, end, length int64) int64 {
	if length%2 == 0 {
		return end
	}
	unpadded, unpaddedLength, _ := chunkAt(r, end)
	padded, paddedLength, _ := chunkAt(r, end+1)
	if unpadded == "data" || unpadded == "fmt " || unpadded == "smpl" {
		return end
	}
	if unpadded != "" && (padded == "" || padded != "data" && unpaddedLength < paddedLength) {
		return end
	}
	return end + 1
}

// dataLength gives the true length of a data chunk whose samples start at body and whose header states stated.
func dataLength(r io.ReadSeeker, body, stated, size int64, sizes64 []byte) (int64, error) {
	rest := size - body
	if stated == unknownSize && len(sizes64) >= 16 {
		stated = int64(le.Uint64(sizes64[8:]))
	} else if stated > rest && isPlaceholder(stated) {
		return rest, nil
	}
	if stated <= 0 { // never filled in, unless another chunk follows at once
		if id, length, _ := chunkAt(r, body); id == "" || length > rest-8 {
			return rest, nil
		}
		return 0, nil
	}
	if stated > rest {
		return 0, promised(stated, rest)
	}
	return stated, nil
}

// isPlaceholder recognises what programs state when they write to a pipe: 2 or 4 GB, less a little.
func isPlaceholder(length int64) bool {
	const slack = 1 << 16
	return length > 1<<32-slack || length > 1<<31-slack && length <= 1<<31
}

// samplerLoop gives the first loop of a smpl chunk, which states the last frame that is played.
func samplerLoop(chunk []byte) span {
	if len(chunk) < 52 || le.Uint32(chunk[28:]) == 0 {
		return span{}
	}
	first, last := int64(le.Uint32(chunk[44:])), int64(le.Uint32(chunk[48:]))
	if last <= first {
		return span{}
	}
	return span{first, last + 1}
}
