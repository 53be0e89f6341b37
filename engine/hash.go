package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"

	"burble/engine/internal/audiofile"
)

// hashedBytes of a sound stand for it with its size, so that hours of music do not hold up a start.
const hashedBytes = 1 << 20

// hash identifies the patches, MIDI files and sounds that a project plays, wherever they lie and
// however their lines end.
func (e *Engine) hash(project *Project, sounds []*audiofile.Sound) string {
	sum := sha256.New()
	for _, name := range project.checked.Files {
		content, _ := fs.ReadFile(project.files, name) // one that has gone since is another project
		if IsPatch(name) {
			content = bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		}
		fmt.Fprintf(sum, "%d\n%s", len(content), content)
	}
	for _, sound := range e.store.Files(sounds) {
		if file, err := sound.FS.Open(sound.Path); err == nil {
			if info, err := file.Stat(); err == nil {
				fmt.Fprintln(sum, info.Size())
			}
			_, _ = io.CopyN(sum, file, hashedBytes)
			file.Close()
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
