package engine_test

import (
	"testing"
	"testing/fstest"

	"burble/engine"
)

// BenchmarkStart times what a start or a reload does after the first, for a small project that plays a library event.
func BenchmarkStart(b *testing.B) {
	files := fstest.MapFS{"a.burble": {Data: []byte("event a { on start { play laser() }; out = saw(110Hz) * 0.1 }")}}
	load := func(b *testing.B) *engine.Project {
		project, err := engine.LoadFS(files)
		if err != nil {
			b.Fatal(err)
		}
		return project
	}
	start := func(b *testing.B, project *engine.Project) *engine.Engine {
		e, err := engine.New(project, engine.Options{Offline: true, Threads: 1})
		if err != nil {
			b.Fatal(err)
		}
		return e
	}
	project := load(b)
	b.Run("Load", func(b *testing.B) {
		for b.Loop() {
			load(b)
		}
	})
	b.Run("New", func(b *testing.B) {
		for b.Loop() {
			start(b, project).Close()
		}
	})
	b.Run("Reload", func(b *testing.B) {
		e := start(b, project)
		defer e.Close()
		for b.Loop() {
			if err := e.Reload(load(b)); err != nil {
				b.Fatal(err)
			}
			e.Render(make([]float32, 2*engine.BlockFrames))
		}
	})
}
