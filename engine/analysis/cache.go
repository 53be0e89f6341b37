package analysis

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/blake2b"

	"burble/engine/analysis/internal/rhythm"
)

const (
	// method must go up with every change that alters results, so that older entries are passed over.
	method = 2

	entrySuffix = ".analysis"
	cacheBytes  = 256 << 20 // past which the entries used longest ago are removed
)

// An entry is the path of a cached result, which may not exist yet. It is empty if there is no cache.
// The file holds the song's JSON and then a CRC-32 of its own name and that JSON.
type entry string

// findEntry names the entry after the file's content and all that can change the result. It leaves the file where it was.
func findEntry(ctx context.Context, file io.ReadSeeker, o Options) (entry, error) {
	if o.CacheDir == "" {
		return "", nil
	}
	was, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	hash, _ := blake2b.New256(nil) // with SHA-256, hashing would take an eighth of the time
	fmt.Fprintln(hash, Version, method, rhythm.Fingerprint(), o.Bands, o.Sensitivity, o.MinBPM, o.MaxBPM, o.TempoFactor, o.Meter)
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(hash, file, 4<<20)
		}
	}
	if err == io.EOF {
		_, err = file.Seek(was, io.SeekStart)
	}
	return entry(filepath.Join(o.CacheDir, hex.EncodeToString(hash.Sum(nil))+entrySuffix)), err
}

func (e entry) checksum(body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(filepath.Base(string(e)))), crc32.IEEETable, body)
}

// load gives nil if the entry is missing or damaged.
func (e entry) load() *Song {
	content, err := os.ReadFile(string(e))
	if err != nil || len(content) < crc32.Size {
		return nil
	}
	body, song := content[:len(content)-crc32.Size], new(Song)
	if binary.LittleEndian.Uint32(content[len(body):]) != e.checksum(body) || song.UnmarshalJSON(body) != nil {
		return nil
	}
	_ = os.Chtimes(string(e), time.Time{}, time.Now()) // marks it as used
	return song
}

// store does its best: a cache that cannot be written costs only time. An entry that is read while it is being
// written fails its checksum, like any other damaged one.
func (e entry) store(song *Song) {
	folder := filepath.Dir(string(e))
	if e == "" || os.MkdirAll(folder, 0o777) != nil {
		return
	}
	if body, err := json.Marshal(song); err == nil {
		_ = os.WriteFile(string(e), binary.LittleEndian.AppendUint32(body, e.checksum(body)), 0o666)
	}
	prune(folder, cacheBytes)
}

// prune removes entries, and nothing else, until they fit in some bytes.
func prune(folder string, room int64) {
	files, _ := os.ReadDir(folder)
	var entries []fs.FileInfo
	for _, file := range files {
		if name, ours := strings.CutSuffix(file.Name(), entrySuffix); ours && len(name) == 2*blake2b.Size256 {
			if info, err := file.Info(); err == nil {
				entries = append(entries, info)
			}
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range entries {
		if room -= info.Size(); room < 0 {
			_ = os.Remove(filepath.Join(folder, info.Name()))
		}
	}
}
