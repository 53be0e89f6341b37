// Package survey analyses a song for the command line, and writes the results as files.
package survey

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"burble/cmd/internal/atomicfile"
	"burble/cmd/internal/progress"
	"burble/engine/analysis"
)

// A Job names a song and the files to write. An empty name asks for none.
type Job struct {
	Song    string
	Options analysis.Options

	JSON, Plot, Click, Audacity, SonicVisualiser string

	Marks    []string  // what the label files hold
	From, To float64   // the seconds that the plot shows; a To of 0 is the end
	Out      io.Writer // takes the JSON if no file does
	Log      io.Writer // takes the progress
}

// Outputs lists the files that the job writes.
func (j Job) Outputs() []string {
	return []string{j.JSON, j.Plot, j.Click, j.Audacity, j.SonicVisualiser}
}

// Run does a job. If it fails, no file has changed.
func Run(ctx context.Context, j Job) error {
	file, err := os.Open(j.Song)
	if err != nil {
		return j.explain(err)
	}
	defer file.Close()
	if err := j.checkPaths(file); err != nil {
		return err
	}
	drafts := drafts{}
	defer drafts.discard()
	if err := drafts.start(j.Outputs()); err != nil { // first, so that a wrong path costs no time
		return err
	}

	bar := progress.New(j.Log, "analysing")
	j.Options.Progress = bar.Show
	song, err := analysis.Analyze(ctx, file, j.Options)
	bar.Clear()
	if err != nil {
		return j.explain(err)
	}
	writeJSON := func(w io.Writer) error { return json.NewEncoder(w).Encode(song) }
	marks, err := chooseMarks(song, j.Marks)
	if err != nil {
		return err
	}
	err = cmp.Or(
		j.replay(ctx, file, song, drafts),
		drafts.write(j.JSON, writeJSON),
		drafts.write(j.Audacity, marks.writeAudacity),
		drafts.write(j.SonicVisualiser, marks.writeSonicVisualiser),
	)
	if err == nil {
		err = drafts.commit()
	}
	if err != nil || j.JSON != "" {
		return err
	}
	return writeJSON(j.Out)
}

func (j Job) explain(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; nothing was written")
	}
	return fmt.Errorf("cannot analyse %s: %w", j.Song, err)
}

func (j Job) checkPaths(file *os.File) error {
	song, err := file.Stat()
	switch {
	case err != nil:
		return j.explain(err)
	case song.IsDir():
		return j.explain(errors.New("it is a folder"))
	case !song.Mode().IsRegular():
		return j.explain(errors.New("it is a pipe or a device; save the song to a file first"))
	}
	taken := map[string]bool{}
	for _, path := range j.Outputs() {
		if path == "" || path == os.DevNull {
			continue
		}
		absolute, _ := filepath.Abs(path)
		if output, err := os.Stat(path); taken[absolute] || err == nil && os.SameFile(song, output) {
			return fmt.Errorf("writing %s would overwrite the song or another output", path)
		}
		taken[absolute] = true
	}
	return nil
}

// drafts holds the outputs, by path, until all are whole.
type drafts map[string]*atomicfile.Draft

func (d drafts) start(paths []string) error {
	for _, path := range paths {
		if path != "" {
			draft, err := atomicfile.New(path)
			if err != nil {
				return err
			}
			d[path] = draft
		}
	}
	return nil
}

func (d drafts) commit() error {
	for _, draft := range d {
		if err := draft.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (d drafts) discard() {
	for _, draft := range d {
		draft.Discard()
	}
}

func (d drafts) write(path string, content func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(d[path].Name, os.O_WRONLY, 0)
	if err == nil {
		err = cmp.Or(content(file), file.Close())
	}
	return d[path].Explain(err)
}
