package engine

import (
	"path/filepath"
	"strings"

	"burble/engine/internal/audiofile"
)

// IsPatch reports whether a file's name is that of a patch.
func IsPatch(name string) bool { return strings.EqualFold(filepath.Ext(name), ".burble") }

// IsAsset reports whether a file's name is that of something a patch can play.
func IsAsset(name string) bool { return audiofile.IsAudio(name) }
