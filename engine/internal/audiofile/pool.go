package audiofile

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

const (
	maxOpenFiles = 32
	// readersPerSound lets voices at different places in one compressed file each read on without seeking.
	readersPerSound = 4
)

// A pool loads the pages of streams through a few open files. It serves one caller at a time.
type pool struct {
	readers []pooledReader // the one used last is at the end
	fault   atomic.Pointer[error]
}

type pooledReader struct {
	*reader
	stream *stream
	next   int64 // the frame after the last page that it made
	used   time.Time
}

// fill loads a slot's page, or marks the slot as failed.
func (p *pool) fill(s *slot) *Page {
	page, err := p.read(s.stream, s.frames())
	if err != nil {
		fault := fmt.Errorf("streaming %s: %w", s.stream.source.path, err)
		p.fault.Store(&fault)
		s.failed = true
		return nil
	}
	s.page.Store(page)
	return page
}

func (p *pool) read(s *stream, frames span) (*Page, error) {
	r, err := p.take(s, frames.start)
	if err != nil {
		return nil, err
	}
	page, err := r.page(frames)
	if changed := s.source.check(); changed != nil { // afterwards, so that no page mixes two versions
		err = changed
	}
	if err != nil {
		r.file.close()
		return nil, err
	}
	p.readers = append(p.readers, pooledReader{r, s, frames.end, time.Now()})
	return page, nil
}

// take removes from the pool the reader that will reach frame soonest, or opens one.
func (p *pool) take(s *stream, frame int64) (*reader, error) {
	const near = 4 * pagesAhead * pageFrames
	best, oldest, count := -1, -1, 0
	for i, r := range p.readers {
		if r.stream != s {
			continue
		}
		if count++; count == 1 {
			oldest = i
		}
		if r.next <= frame && frame-r.next <= near && (best < 0 || r.next > p.readers[best].next) {
			best = i
		}
	}
	if best < 0 && count == readersPerSound {
		best = oldest
	}
	if best >= 0 {
		r := p.readers[best].reader
		p.readers = slices.Delete(p.readers, best, best+1)
		return r, nil
	}
	if len(p.readers) == maxOpenFiles {
		p.closeOldest()
	}
	if err := s.source.check(); err != nil {
		return nil, err
	}
	file, err := open(s.source.fsys, s.source.path)
	if err != nil {
		return nil, err
	}
	if file.Info != s.layout.file {
		file.close()
		return nil, errChanged
	}
	return &reader{file: file, layout: s.layout}, nil
}

func (p *pool) closeOldest() {
	p.readers[0].file.close()
	p.readers = slices.Delete(p.readers, 0, 1)
}

// closeIdle closes the files that have not been read for a while.
func (p *pool) closeIdle(idle time.Duration) {
	for len(p.readers) > 0 && time.Since(p.readers[0].used) >= idle {
		p.closeOldest()
	}
}
