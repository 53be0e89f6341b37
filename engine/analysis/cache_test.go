package analysis

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestPruningTakesOnlyTheOldestEntries(t *testing.T) {
	folder := t.TempDir()
	name := func(digit string) string { return strings.Repeat(digit, 64) + entrySuffix }
	newestFirst := []string{name("b"), name("c"), name("a"), "notes" + entrySuffix, "song.wav"}
	for age, name := range newestFirst {
		path := filepath.Join(folder, name)
		if os.WriteFile(path, make([]byte, 100), 0o666) != nil || os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)) != nil {
			t.Fatal("cannot write", path)
		}
	}
	prune(folder, 250)
	for age, name := range newestFirst {
		if _, err := os.Stat(filepath.Join(folder, name)); (err != nil) != (age == 2) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
