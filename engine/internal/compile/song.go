package compile

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"

	"burble/engine/analysis"
	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/program"
)

// songs loads and analyses the files that a piece may play as its song.
func (c *compiler) songs(files *check.Songs) map[program.Value]*program.Song {
	if files == nil {
		return nil
	}
	songs := map[program.Value]*program.Song{}
	for i, path := range files.Paths {
		song, err := c.song(files, path)
		if err != nil {
			c.problems.Add(files.Pos, fmt.Sprintf("cannot play %q: %v", path, err), "export the file again")
			return nil
		}
		c.project.Sounds = append(c.project.Sounds, song.Sounds...)
		for _, key := range files.Keys[i] {
			songs[key] = song
		}
	}
	return songs
}

// song gives the same result for as long as the file and the bands are unchanged.
func (c *compiler) song(files *check.Songs, path string) (*program.Song, error) {
	sound, err := c.store.Load(files.FS, path, audiofile.Use{Rare: len(files.Paths) > mostResidentFiles})
	if err != nil {
		return nil, err
	}
	bands := fmt.Sprint(files.Bands)
	if known, ok := sound.Findings.Load(bands); ok {
		return known.(*program.Song), nil
	}
	found, err := analyze(files.FS, path, analysis.Options{Bands: files.Bands, CacheDir: c.store.CacheDir})
	if err != nil {
		return nil, err
	}
	song := program.NewSong(sound, found)
	sound.Findings.Store(bands, song)
	return song, nil
}

func analyze(fsys fs.FS, path string, options analysis.Options) (*analysis.Song, error) {
	file, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	seeker, seeks := file.(io.ReadSeeker)
	if !seeks { // a member of an archive
		content, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		seeker = bytes.NewReader(content)
	}
	return analysis.Analyze(context.Background(), seeker, options)
}
