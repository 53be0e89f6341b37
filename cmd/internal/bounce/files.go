package bounce

import (
	"bufio"
	"cmp"
	"encoding/json"
	"image/png"
	"os"
	"path/filepath"

	"burble/cmd/internal/atomicfile"
	"burble/cmd/internal/plot"
	"burble/engine"
)

// files holds the outputs of a render as drafts until it is whole.
type files struct {
	drafts []*atomicfile.Draft // the WAV's first
	wav    *engine.WAVWriter

	events, picture *stream // nil unless asked for
	encoder         *json.Encoder
	sound           *plot.Sound
	title           string
}

// stream is a draft that is open for writing.
type stream struct {
	*bufio.Writer
	draft *atomicfile.Draft
	file  *os.File
}

func (s *stream) close() error {
	if s == nil {
		return nil
	}
	return s.draft.Explain(cmp.Or(s.Flush(), s.file.Close()))
}

// create opens every file before any sound is rendered, so that a wrong path costs no time.
func (f *files) create(job Job, rate int, frames int64) error {
	draft, err := f.newDraft(job.Output)
	if err != nil {
		return err
	}
	if f.wav, err = engine.CreateWAV(draft.Name, rate); err != nil {
		return draft.Explain(err)
	}
	if job.Events != "" {
		if f.events, err = f.newStream(job.Events); err != nil {
			return err
		}
		f.encoder = json.NewEncoder(f.events)
	}
	if job.Plot != "" {
		f.sound, f.title = plot.NewSound(rate, job.From, frames), filepath.Base(job.ScoreName)
		f.picture, err = f.newStream(job.Plot)
	}
	return err
}

func (f *files) newDraft(path string) (*atomicfile.Draft, error) {
	draft, err := atomicfile.New(path)
	if err == nil {
		f.drafts = append(f.drafts, draft)
	}
	return draft, err
}

func (f *files) newStream(path string) (*stream, error) {
	draft, err := f.newDraft(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(draft.Name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, draft.Explain(err)
	}
	return &stream{bufio.NewWriter(file), draft, file}, nil
}

func (f *files) writeSound(interleaved []float32) error {
	if f.sound != nil {
		f.sound.Write(interleaved)
	}
	return f.drafts[0].Explain(f.wav.Write(interleaved))
}

func (f *files) writeEvent(n *engine.Notification) error {
	return f.events.draft.Explain(f.encoder.Encode(n))
}

func (f *files) close() error {
	var err error
	if f.wav != nil {
		err = f.drafts[0].Explain(f.wav.Close())
	}
	err = cmp.Or(err, f.events.close(), f.picture.close())
	f.wav, f.events, f.picture = nil, nil, nil
	return err
}

func (f *files) commit() error {
	if f.picture != nil {
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		if err := encoder.Encode(f.picture, f.sound.Draw(f.title).RGBA); err != nil {
			return f.picture.draft.Explain(err)
		}
	}
	if err := f.close(); err != nil {
		return err
	}
	for _, draft := range f.drafts {
		if err := draft.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (f *files) discard() {
	f.close()
	for _, draft := range f.drafts {
		draft.Discard()
	}
}
