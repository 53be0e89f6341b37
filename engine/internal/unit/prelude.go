package unit

import (
	"embed"
	"io/fs"
)

//go:embed prelude
var preludeFiles embed.FS

// Prelude holds the units that are written in the patch language. The comment above a def is its help text.
var Prelude, _ = fs.Sub(preludeFiles, "prelude")
