// Package audiofile reads, writes, resamples and streams sound files.
//
// WAV is read and written here. Other formats need libsndfile, which is loaded when the first such file is opened.
// A [Store] turns files into [Sound]s at the engine's rate, which the audio thread reads a [Page] at a time.
//
// Errors from reading name the cause but not the file, since the caller knows how the user spelled it.
package audiofile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

var extensions = []string{".wav", ".wave", ".bwf", ".rf64", ".w64", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".aif", ".aiff", ".aifc"}

// IsAudio reports whether name has the extension of a sound file, in any letter case.
func IsAudio(name string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// Probe describes a file without decoding it.
func Probe(fsys fs.FS, path string) (Info, error) {
	file, err := open(fsys, path)
	if err != nil {
		return Info{}, err
	}
	defer file.close()
	return file.Info, nil
}

// openFile is a Decoder that owns its file.
type openFile struct {
	*Decoder
	file fs.File
}

func open(fsys fs.FS, path string) (*openFile, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	decoder, err := decodeFile(file)
	if err != nil {
		file.Close()
		return nil, withoutPath(err)
	}
	return &openFile{decoder, file}, nil
}

func decodeFile(file fs.File) (*Decoder, error) {
	if r, ok := file.(io.ReadSeeker); ok {
		return NewDecoder(r)
	}
	content, err := io.ReadAll(file) // a member of an archive cannot seek
	if err != nil {
		return nil, err
	}
	return NewDecoder(bytes.NewReader(content))
}

func (f *openFile) close() {
	f.Decoder.Close()
	f.file.Close()
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// readAt fills buf from offset.
func readAt(r io.ReadSeeker, offset int64, buf []byte) error {
	if _, err := r.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	_, err := io.ReadFull(r, buf)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return errCutShort
	}
	return err
}
