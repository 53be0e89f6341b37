// Package patches embeds the events that are built into the program.
package patches

import (
	"embed"
	"io/fs"
)

//go:embed library
var files embed.FS

// Library holds the built-in patches, which every project can use.
var Library, _ = fs.Sub(files, "library")
