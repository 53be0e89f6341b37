package check

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/diag"
	"burble/engine/internal/program"
)

// audioFiles finds a layer's audio files. It looks at each file and folder only once.
type audioFiles struct {
	speller
	probed  map[string]probe
	matches map[filePattern]match
}

type probe struct {
	channels int
	err      error
}

// filePattern is a path with one hole in it. If anyDepth is set, the hole may span folders.
type filePattern struct {
	before, after string
	anyDepth      bool
}

type match struct {
	bank *Bank
	err  error
}

func newAudioFiles(fsys fs.FS) audioFiles {
	return audioFiles{speller{fsys, map[string]map[string]string{}}, map[string]probe{}, map[filePattern]match{}}
}

// add puts a file in a bank, once it has been found to be sound.
func (a audioFiles) add(bank *Bank, name string, keys ...program.Value) error {
	found, known := a.probed[name]
	if !known {
		if found.err = regularFile(a.fsys, name); found.err == nil {
			info, err := audiofile.Probe(a.fsys, name)
			found = probe{min(info.Channels, 2), err}
		}
		a.probed[name] = found
	}
	if found.err != nil {
		return found.err
	}
	bank.FS, bank.Channels = a.fsys, max(bank.Channels, found.channels)
	bank.Paths, bank.Keys = append(bank.Paths, name), append(bank.Keys, keys)
	return nil
}

// matching returns the audio files that fit a pattern, each keyed by what fills the hole.
func (a audioFiles) matching(pattern filePattern) (*Bank, error) {
	found, known := a.matches[pattern]
	if !known {
		found.bank, found.err = a.search(pattern)
		a.matches[pattern] = found
	}
	return found.bank, found.err
}

func (a audioFiles) search(pattern filePattern) (*Bank, error) {
	bank, numbered := &Bank{FS: a.fsys, Channels: 1}, map[float64]string{}
	err := walk(a.fsys, path.Dir(pattern.before+"_"), func(name string) error {
		hole, fits := pattern.hole(name)
		if !fits {
			return nil
		}
		if len(bank.Paths) == diag.MaxBankFiles {
			return fmt.Errorf("more files fit than the limit of %d", diag.MaxBankFiles)
		}
		keys := []program.Value{program.Text(hole)}
		if apart := norm.NFD.String(hole); apart != hole { // as macOS lists it
			keys = append(keys, program.Text(apart))
		}
		if strings.Contains(hole, "/") {
			keys = append(keys, program.Text(strings.ReplaceAll(hole, "/", `\`)))
		}
		if n, err := strconv.ParseUint(hole, 10, 53); err == nil {
			if other, taken := numbered[float64(n)]; taken {
				return fmt.Errorf("%q and %q both have the number %d", other, name, n)
			}
			numbered[float64(n)], keys = name, append(keys, program.Number(float64(n)))
			if short := strconv.FormatUint(n, 10); short != hole {
				keys = append(keys, program.Text(short))
			}
		}
		if err := a.add(bank, name, keys...); err != nil {
			return fmt.Errorf("%q: %s", name, cause(err))
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return bank, nil
	}
	return bank, err
}

// hole returns what a name has in place of the pattern's hole. The extension may be in any case.
func (p filePattern) hole(name string) (string, bool) {
	p.before, p.after = norm.NFC.String(p.before), norm.NFC.String(p.after)
	rest, fits := strings.CutPrefix(norm.NFC.String(name), p.before)
	if extension := path.Ext(p.after); extension != "" && strings.EqualFold(path.Ext(rest), extension) {
		rest = strings.TrimSuffix(rest, path.Ext(rest)) + extension
	}
	hole, ends := strings.CutSuffix(rest, p.after)
	return hole, fits && ends && hole != "" && audiofile.IsAudio(name) && (p.anyDepth || !strings.Contains(hole, "/"))
}

// nearest returns a hint for a file that is not there.
func (a audioFiles) nearest(name string) string {
	entries, err := fs.ReadDir(a.fsys, path.Dir(name))
	inFolder := err == nil
	for err != nil && path.Dir(name) != "." { // it is a folder that is missing
		name = path.Dir(name)
		entries, err = fs.ReadDir(a.fsys, path.Dir(name))
	}
	var names []string
	for _, entry := range entries[:min(len(entries), mostCandidates)] {
		if inFolder && audiofile.IsAudio(entry.Name()) || !inFolder && entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return diag.Suggest(path.Base(name), names, "file names are relative to the patch that they are written in")
}
