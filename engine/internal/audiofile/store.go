package audiofile

import (
	"errors"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	maxWholeSamples = 1 << 20 // a longer sound streams: at 48 kHz, past 11 s of stereo or 22 s of mono
	// A stream's head covers the time that the loader takes to notice a voice and open the file.
	headPages     = 6
	rareHeadPages = 3
)

// Use says how a sound will be played.
type Use struct {
	Loop bool // its loop must be seamless
	Rare bool // it is one of very many, such as a line of dialogue, so only its head stays in memory
}

// A Store loads sounds at one rate, shares them and streams the long ones. Its methods are safe for concurrent use.
type Store struct {
	// CacheDir, if set, is where the analyses of its songs are kept from one run to the next.
	CacheDir string

	rate    int
	pool    pool
	loader  *loader // nil if offline
	cache   *cache  // nil if live
	starved atomic.Int64
	closing sync.Once

	mutex   sync.Mutex
	shelves map[shelfKey]*shelf
}

type shelfKey struct {
	path string
	how  Use
}

// A shelf holds the versions of a path, and its namesakes in other file systems.
type shelf struct {
	mutex  sync.Mutex // held while loading, so that a file is decoded once
	sounds []shelved
}

type shelved struct {
	source source
	sound  *Sound
}

// NewStore makes a store of sounds at rate. If it is offline, [Sound.Page] waits for a page instead of missing it.
func NewStore(rate int, offline bool) *Store {
	s := &Store{rate: rate, shelves: map[shelfKey]*shelf{}}
	if offline {
		s.cache = &cache{pool: &s.pool}
	} else {
		s.loader = newLoader(&s.pool)
	}
	return s
}

// Load gives the sound in a file: the same one as before, unless the file has changed.
func (s *Store) Load(fsys fs.FS, path string, how Use) (*Sound, error) {
	found, err := findSource(fsys, path)
	if err != nil {
		return nil, err
	}
	shelf := s.shelf(shelfKey{path, how})
	shelf.mutex.Lock()
	defer shelf.mutex.Unlock()
	for i, old := range shelf.sounds {
		if old.source.same(found) {
			shelf.sounds[i].source = found // a file that has aged needs no digest from now on
			return old.sound, nil
		}
	}
	sound, err := s.read(found, how)
	if err != nil {
		return nil, err
	}
	shelf.sounds = append(shelf.sounds, shelved{found, sound})
	return sound, nil
}

func (s *Store) shelf(key shelfKey) *shelf {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.shelves[key] == nil {
		s.shelves[key] = new(shelf)
	}
	return s.shelves[key]
}

func (s *Store) read(from source, how Use) (*Sound, error) {
	file, err := open(from.fsys, from.path)
	if err != nil {
		return nil, err
	}
	defer file.close()
	if file.Frames == 0 {
		return nil, errors.New("the file holds no sound")
	}
	l := newLayout(file.Info, file.loop, s.rate, how.Loop)
	sound := &Sound{Channels: file.Channels, Frames: l.frames, LoopStart: l.loop.start, LoopEnd: l.loop.end, Step: l.step}
	r := &reader{file: file, layout: l}
	head, longestWhole := headPages, maxWholeSamples/int64(file.Channels)
	if how.Rare {
		head, longestWhole = rareHeadPages, rareHeadPages*pageFrames
	}
	if l.frames <= longestWhole {
		sound.whole, err = r.page(span{0, l.frames})
		return sound, err
	}

	sound.stream = &stream{store: s, source: from, layout: l, looped: how.Loop, slots: make([]slot, scaleUp(l.frames, 1, pageFrames))}
	if err := sound.stream.prime(r, head); err != nil {
		return nil, err
	}
	if err := file.checkEnd(); err != nil {
		return nil, err
	}
	if s.loader != nil {
		s.loader.start()
	}
	return sound, nil
}

// prime sets up the slots, and loads for good the first pages of the sound and of its loop.
func (s *stream) prime(r *reader, head int) error {
	loopPage := int(s.layout.loop.start / pageFrames)
	for i := range s.slots {
		slot := &s.slots[i]
		slot.stream, slot.index = s, int32(i)
		if slot.pinned = i < head || s.looped && i >= loopPage && i < loopPage+head; slot.pinned {
			page, err := r.page(slot.frames())
			if err != nil {
				return err
			}
			slot.page.Store(page)
		}
	}
	return nil
}

// Keep forgets all sounds but these. Those that are still playing go on until their voices let go of them.
func (s *Store) Keep(sounds []*Sound) {
	kept := make(map[*Sound]bool, len(sounds))
	for _, sound := range sounds {
		kept[sound] = true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for key, shelf := range s.shelves {
		shelf.mutex.Lock()
		if shelf.sounds = slices.DeleteFunc(shelf.sounds, func(old shelved) bool { return !kept[old.sound] }); len(shelf.sounds) == 0 {
			delete(s.shelves, key)
		}
		shelf.mutex.Unlock()
	}
}

// Starved counts the times that [Sound.Page] had no page to give.
func (s *Store) Starved() int64 { return s.starved.Load() }

// Fault says why a streaming file last could not be read, and names it. It is nil if that has never happened.
func (s *Store) Fault() error {
	if fault := s.pool.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// Close ends streaming and closes all files. Sounds stay safe to read, but get no more pages.
func (s *Store) Close() {
	s.closing.Do(func() {
		if s.loader != nil {
			s.loader.close()
		} else {
			s.cache.close()
		}
	})
}
