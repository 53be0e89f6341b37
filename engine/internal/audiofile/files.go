package audiofile

import (
	"cmp"
	"io/fs"
	"slices"
)

// File is where a sound came from.
type File struct {
	FS   fs.FS
	Path string
}

// Files lists where these sounds of the store came from, in the order of the paths.
func (s *Store) Files(sounds []*Sound) (files []File) {
	wanted := make(map[*Sound]bool, len(sounds))
	for _, sound := range sounds {
		wanted[sound] = true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, shelf := range s.shelves {
		shelf.mutex.Lock()
		for _, held := range shelf.sounds {
			if wanted[held.sound] {
				files = append(files, File{held.source.fsys, held.source.path})
			}
		}
		shelf.mutex.Unlock()
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}
