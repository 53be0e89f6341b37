package audiofile

import (
	"errors"
	"io/fs"
)

// Use says how a sound will be played.
type Use struct {
	Loop bool // its loop must be seamless
	Rare bool // it is one of very many, such as a line of dialogue, so only its head stays in memory
}

// A Store loads sounds.
type Store struct{ rate int }

// NewStore makes a store of sounds at rate.
func NewStore(rate int, offline bool) *Store { return &Store{rate} }

// Load gives the sound in a file.
func (s *Store) Load(fsys fs.FS, path string, how Use) (*Sound, error) {
	file, err := open(fsys, path)
	if err != nil {
		return nil, err
	}
	defer file.close()
	if file.Frames == 0 {
		return nil, errors.New("the file holds no sound")
	}
	all := make([]float32, file.Frames*int64(file.Channels))
	if _, err := file.Read(all); err != nil {
		return nil, err
	}
	page := &Page{Data: [2][]float32{all, all}}
	if file.Channels == 2 {
		page.Data = [2][]float32{make([]float32, file.Frames), make([]float32, file.Frames)}
		for i, x := range all {
			page.Data[i%2][i/2] = x
		}
	}
	return &Sound{file.Channels, file.Frames, file.loop.start, file.loop.end, float64(file.Rate) / float64(s.rate), page}, nil
}

// Keep forgets all sounds but these.
func (s *Store) Keep(sounds []*Sound) {}

// Starved counts the pages that were not ready when a voice needed them.
func (s *Store) Starved() int64 { return 0 }

// Close ends streaming.
func (s *Store) Close() {}
