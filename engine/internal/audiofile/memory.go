package audiofile

import (
	"io"
	"io/fs"
	"time"
)

// memoryPiece is how many bytes a Memory keeps together. One slice would be copied as it grew, and
// a long copy holds up every thread that the garbage collector wants to stop, the audio thread too.
const memoryPiece = 1 << 18

// Memory is a file that was never on a disk. Once it is written, any number may read it.
type Memory struct {
	pieces [][]byte
	size   int64
}

// Write adds bytes to the end. It never fails.
func (m *Memory) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if m.size%memoryPiece == 0 {
			m.pieces = append(m.pieces, make([]byte, memoryPiece))
		}
		n := copy(m.pieces[m.size/memoryPiece][m.size%memoryPiece:], rest)
		rest, m.size = rest[n:], m.size+int64(n)
	}
	return len(data), nil
}

// Size returns the number of bytes.
func (m *Memory) Size() int64 { return m.size }

// ReadAt implements io.ReaderAt.
func (m *Memory) ReadAt(to []byte, at int64) (n int, err error) {
	for n < len(to) && at < m.size {
		piece := m.pieces[at/memoryPiece][at%memoryPiece:]
		copied := copy(to[n:], piece[:min(int64(len(piece)), m.size-at)])
		n, at = n+copied, at+int64(copied)
	}
	if n < len(to) {
		return n, io.EOF
	}
	return n, nil
}

// Reader returns a reader with a position of its own.
func (m *Memory) Reader() *io.SectionReader { return io.NewSectionReader(m, 0, m.size) }

// Open makes it a file system in which every name is this file.
func (m *Memory) Open(name string) (fs.File, error) { return memoryFile{m.Reader(), name}, nil }

// memoryFile is its own fs.FileInfo.
type memoryFile struct {
	*io.SectionReader
	name string
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f memoryFile) Close() error               { return nil }
func (f memoryFile) Name() string               { return f.name }
func (f memoryFile) Mode() fs.FileMode          { return 0o444 }
func (f memoryFile) ModTime() time.Time         { return time.Time{} }
func (f memoryFile) IsDir() bool                { return false }
func (f memoryFile) Sys() any                   { return nil }

// Stream gives the sound in a Memory. The store does not keep it, so it is freed with its last voice.
func (s *Store) Stream(name string, m *Memory) (*Sound, error) {
	return s.read(source{fsys: m, path: name, info: memoryFile{m.Reader(), name}}, Use{})
}
