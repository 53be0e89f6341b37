// Package web holds the Studio's page. `make web` builds dist from the TypeScript in src.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var bundle embed.FS

// Files has index.html and all that it loads.
var Files, _ = fs.Sub(bundle, "dist") // Sub fails only for an invalid path.
