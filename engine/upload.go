package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"sync"

	"burble/engine/analysis"
	"burble/engine/internal/audiofile"
	"burble/engine/internal/control"
	"burble/engine/internal/program"
	"burble/engine/internal/render"
)

// The limits of uploads.
const (
	maxUploadBytes   = 256 << 20
	maxUploadSeconds = 20 * 60
	maxUploads       = 32      // of one session
	maxUploadMemory  = 1 << 30 // bytes of all sessions' files, with those that are on their way
)

// ErrUploadLimit is wrapped by the error for an upload that is too large, too long or one too many.
var ErrUploadLimit = errors.New("past a limit of uploads")

// uploads holds the songs of all sessions.
type uploads struct {
	turn chan struct{} // one song is analysed at a time, which leaves the other cores to the sound

	mu    sync.Mutex
	songs map[render.Upload]*program.Song
	sizes map[render.Upload]int64
	bytes int64
}

// Upload reads a sound file into memory and analyses it, so that this session can play it:
// "start m song name=NAME". It replaces the session's upload of that name, and lasts until Discard
// or Close. A file may have 256 MB and 20 minutes, a session 32 files, and all sessions 1 GB.
// The result is shared with the engine, so do not change it.
func (s *Session) Upload(ctx context.Context, name string, file io.Reader, options analysis.Options) (*analysis.Song, error) {
	if name == "" || len(name) > control.MaxID {
		return nil, fmt.Errorf("the name of an upload has from 1 to %d bytes, not %d", control.MaxID, len(name))
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if options.MaxSeconds == 0 || options.MaxSeconds > maxUploadSeconds {
		options.MaxSeconds = maxUploadSeconds
	}
	u, key := &s.engine.uploads, render.Upload{Client: render.Client(s.Number()), Name: name}
	u.mu.Lock()
	err := u.admit(s, key) // again at the end, but a refusal should not wait for that
	u.mu.Unlock()
	if err != nil {
		return nil, err
	}
	arriving := &arrival{uploads: u}
	defer arriving.release()
	if _, err := io.Copy(arriving, file); err != nil {
		return nil, err
	}
	song, err := s.engine.prepareSong(ctx, name, &arriving.memory, options)
	if err != nil {
		return nil, err
	}
	err = u.change(s.engine, func() error {
		if err := u.admit(s, key); err != nil {
			return err
		}
		s.engine.hub.Mark(s.engine.renderer.Frame(), control.MarkUpload, name)
		u.remove(key)
		u.songs[key], u.sizes[key], arriving.counted = song, arriving.counted, 0
		return nil
	})
	if err != nil {
		return nil, err
	}
	return song.Analysis, nil
}

// Discard frees an upload, if there is one of that name. An instance that is playing it plays on.
func (s *Session) Discard(name string) {
	s.discard(func(other string) bool { return other == name })
}

func (s *Session) discard(matches func(name string) bool) {
	u := &s.engine.uploads
	_ = u.change(s.engine, func() error {
		for key := range u.songs {
			if int(key.Client) == s.Number() && matches(key.Name) {
				u.remove(key)
			}
		}
		return nil
	})
}

// change edits the songs, and shows the renderer a copy.
func (u *uploads) change(e *Engine, edit func() error) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	err := edit()
	e.renderer.SetUploads(maps.Clone(u.songs))
	return err
}

func (u *uploads) admit(s *Session, key render.Upload) error {
	if s.client.Closed() {
		return control.ErrClosed
	}
	others := 0
	for other := range u.songs {
		if other.Client == key.Client && other != key {
			others++
		}
	}
	if others >= maxUploads {
		return fmt.Errorf("%w: a session holds %d songs, so discard one", ErrUploadLimit, maxUploads)
	}
	return nil
}

func (u *uploads) remove(key render.Upload) {
	u.bytes -= u.sizes[key]
	delete(u.songs, key)
	delete(u.sizes, key)
}

func (u *uploads) size() int64 {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.bytes
}

func (e *Engine) prepareSong(ctx context.Context, name string, file *audiofile.Memory, options analysis.Options) (*program.Song, error) {
	select {
	case e.uploads.turn <- struct{}{}:
		defer func() { <-e.uploads.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	found, err := e.analyze(ctx, file, options)
	if errors.Is(err, analysis.ErrTooLong) {
		return nil, fmt.Errorf("%w: %w", ErrUploadLimit, err)
	} else if err != nil {
		return nil, err
	}
	sound, err := e.store.Stream(name, file)
	if err != nil {
		return nil, err
	}
	return program.NewSong(sound, found), nil
}

// analyze works on a thread of its own, which gives way to the others if the engine is live.
func (e *Engine) analyze(ctx context.Context, file *audiofile.Memory, options analysis.Options) (found *analysis.Song, err error) {
	var work sync.WaitGroup
	work.Go(func() {
		if !e.options.Offline {
			runtime.LockOSThread() // never unlocked: the thread ends with the goroutine, and its priority with it
			lowerPriority()
		}
		found, err = analysis.Analyze(ctx, file.Reader(), options)
	})
	work.Wait()
	return found, err
}

// arrival is a file on its way in, whose bytes count against the limits as they come.
type arrival struct {
	uploads *uploads
	memory  audiofile.Memory
	counted int64
}

func (a *arrival) Write(data []byte) (int, error) {
	if err := a.count(int64(len(data))); err != nil {
		return 0, err
	}
	return a.memory.Write(data)
}

func (a *arrival) count(bytes int64) error {
	a.uploads.mu.Lock()
	defer a.uploads.mu.Unlock()
	switch {
	case a.counted+bytes > maxUploadBytes:
		return fmt.Errorf("%w: the file has more than %d MB", ErrUploadLimit, maxUploadBytes>>20)
	case a.uploads.bytes+bytes > maxUploadMemory:
		return fmt.Errorf("%w: all sessions together hold %d MB, so discard a song", ErrUploadLimit, maxUploadMemory>>20)
	}
	a.counted, a.uploads.bytes = a.counted+bytes, a.uploads.bytes+bytes
	return nil
}

func (a *arrival) release() { _ = a.count(-a.counted) }
