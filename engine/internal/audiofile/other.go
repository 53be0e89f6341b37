package audiofile

import (
	"errors"
	"io"
)

func openOther(io.ReadSeeker, int64, [12]byte) (codec, header, error) {
	return nil, header{}, errors.New("not a PCM or float WAV file")
}
