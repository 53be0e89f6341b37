package unit

import (
	"embed"
	"io/fs"
)

//go:generate go run ./gen ../../../docs/units.md

//go:embed prelude
var preludeFiles embed.FS

// Prelude holds the units that are written in the patch language. A file is named for its family.
// The comment above a def is its help text, and ends in a line that starts with "Example: ".
var Prelude, _ = fs.Sub(preludeFiles, "prelude")
