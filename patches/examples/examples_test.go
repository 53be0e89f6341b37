// Package examples tests the example projects by measuring what they render.
package examples

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const (
	rate      = engine.DefaultRate
	gameFrame = 1.0 / 60
)

// example is a job that plays a score on one of the projects. Its Patch may add to the project.
func example(t *testing.T, name, score string, seconds float64) measure.Job {
	t.Helper()
	job, folder := measure.Job{Score: score, Seconds: seconds, Files: map[string][]byte{}}, os.DirFS(name)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			job.Files[path], err = fs.ReadFile(folder, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// edit changes some text in a file of the job's project.
func edit(t *testing.T, job measure.Job, file, old, replacement string) {
	t.Helper()
	text := string(job.Files[file])
	if !strings.Contains(text, old) {
		t.Fatalf("%s no longer has %q", file, old)
	}
	job.Files[file] = []byte(strings.Replace(text, old, replacement, 1))
}

// Every project is tidy, and its scores play with nothing refused, dropped, stolen or clipped.
func TestEveryScorePlays(t *testing.T) {
	scores, _ := filepath.Glob("*/*.score")
	if len(scores) == 0 {
		t.Fatal("there are no scores")
	}
	for _, path := range scores {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			job := example(t, filepath.Dir(path), "", 0)
			job.Score = string(job.Files[filepath.Base(path)])
			lines, err := engine.ReadScore(path, strings.NewReader(job.Score))
			if err != nil {
				t.Fatal(err)
			}
			job.Seconds = lines[len(lines)-1].Seconds + 1
			sound := job.Render(t)
			measure.Within(t, "level", measure.DB(sound.Left.RMS()), -45, -10)
			measure.Within(t, "peak", max(sound.Left.Peak(), sound.Right.Peak()), 0.1, 0.99)
			for _, n := range sound.Notifications {
				if n.Type == engine.Error || n.Reason == "stolen" || n.Type == engine.Dropped && n.Reason == "limit" {
					t.Fatalf("%+v", n)
				}
			}
			if project, _ := job.Load(); project.Warnings() != "" {
				t.Error(project.Warnings())
			}
			for name, text := range job.Files {
				if !engine.IsPatch(name) {
					continue
				}
				if tidy, _ := engine.Format(name, text); string(tidy) != string(text) {
					t.Errorf("run burble fmt on %s", name)
				}
			}
		})
	}
}
