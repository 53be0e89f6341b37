package bounce

import (
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"burble/engine"
)

const benchSeconds = 100

func oneVoice(b *testing.B) Job {
	project, err := engine.LoadFS(fstest.MapFS{"a.burble": {Data: []byte("event tone { out = sine(440Hz) * 0.1 }")}})
	if err != nil {
		b.Fatal(err)
	}
	score, err := engine.LoadScore("score", strings.NewReader("0 play tone"))
	if err != nil {
		b.Fatal(err)
	}
	return Job{Project: project, Options: engine.Options{Threads: 1, Offline: true}, Score: score, Output: os.DevNull, Log: io.Discard}
}

// BenchmarkOneVoice shows what a render adds to the engine's own time, where that is least.
func BenchmarkOneVoice(b *testing.B) {
	job := oneVoice(b)
	job.Seconds = benchSeconds
	b.Run("engine", func(b *testing.B) {
		for b.Loop() {
			e, err := engine.New(job.Project, job.Options)
			if err != nil {
				b.Fatal(err)
			}
			e.Play(job.Score).Feed(1)
			buffer := make([]float32, 2*chunkFrames)
			for range benchSeconds * e.Rate() / chunkFrames {
				e.Render(buffer)
			}
			e.Close()
		}
	})
	b.Run("written", func(b *testing.B) { repeat(b, job) })
	job.From = benchSeconds
	b.Run("skipped", func(b *testing.B) { repeat(b, job) })
}

func repeat(b *testing.B, job Job) {
	for b.Loop() {
		if _, err := Run(b.Context(), job); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkStart loads a project with the library, and renders nothing.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		if _, err := Run(b.Context(), oneVoice(b)); err != nil {
			b.Fatal(err)
		}
	}
}
