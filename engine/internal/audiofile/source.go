package audiofile

import (
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"time"
)

var errChanged = errors.New("the file changed while it was playing")

// A source is one version of one file.
type source struct {
	fsys   fs.FS
	path   string
	info   fs.FileInfo
	digest uint64 // of the content, where info alone cannot tell two versions apart; otherwise 0
}

// A small file can be saved twice within one tick of its file system's clock, the coarsest of which is FAT's.
const (
	clockTick = 2 * time.Second
	smallFile = 4 << 20
)

var digestSeed = maphash.MakeSeed()

func findSource(fsys fs.FS, path string) (source, error) {
	info, err := fs.Stat(fsys, path)
	if err != nil {
		return source{}, withoutPath(err)
	}
	s := source{fsys: fsys, path: path, info: info}
	if !s.onDisk() || info.Size() <= smallFile && time.Since(info.ModTime()) < clockTick {
		s.digest, err = s.readDigest()
	}
	return s, withoutPath(err)
}

// onDisk is false for an embedded or in-memory file, which has no identity but its content.
func (s source) onDisk() bool { return os.SameFile(s.info, s.info) }

func (s source) readDigest() (uint64, error) {
	file, err := s.fsys.Open(s.path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	_, err = io.Copy(&hash, file)
	return hash.Sum64(), err
}

func (s source) looksLike(info fs.FileInfo) bool {
	return info.Size() == s.info.Size() && info.ModTime().Equal(s.info.ModTime()) && (!s.onDisk() || os.SameFile(info, s.info))
}

// same reports whether a file that was just found is the one that s was.
func (s source) same(now source) bool {
	if !s.looksLike(now.info) {
		return false
	}
	if s.digest != 0 && now.digest == 0 {
		now.digest, _ = now.readDigest()
	}
	return s.digest == 0 || s.digest == now.digest
}

// check is the quick test, made for every page, that the file is still this version.
func (s source) check() error {
	info, err := fs.Stat(s.fsys, s.path)
	if err == nil && !s.looksLike(info) {
		return errChanged
	}
	return withoutPath(err)
}
