package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/syntax"
)

// IsPatch reports whether a file's name is that of a patch.
func IsPatch(name string) bool { return check.IsPatch(name) }

// IsHidden reports whether a project passes over a path within it, as it does over hidden files and
// folders and the backups that editors keep.
func IsHidden(name string) bool { return check.IsHidden(name) }

// IsAsset reports whether a file's name is that of something a patch can play: a sound or a MIDI file.
func IsAsset(name string) bool {
	return audiofile.IsAudio(name) || slices.Contains(midiExtensions, strings.ToLower(filepath.Ext(name)))
}

var midiExtensions = []string{".mid", ".midi", ".smf", ".kar"}

// Format returns a patch in its standard layout, with its comments. The name is for errors.
func Format(name string, source []byte) ([]byte, error) { return syntax.Format(name, source) }

// WAVWriter writes what Render gives to a stereo, 32-bit float WAV file.
type WAVWriter struct{ file *audiofile.Writer }

// CreateWAV starts a WAV file, replacing any at path.
func CreateWAV(path string, rate int) (*WAVWriter, error) {
	file, err := audiofile.Create(path, rate, 2)
	if err != nil {
		return nil, err
	}
	return &WAVWriter{file}, nil
}

// Write adds whole frames.
func (w *WAVWriter) Write(interleaved []float32) error { return w.file.Write(interleaved) }

// Close finishes the file, and returns the first error that writing it met.
func (w *WAVWriter) Close() error { return w.file.Close() }
