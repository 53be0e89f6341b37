package scores

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func points(table Table) (scores []int) {
	for _, entry := range table.Best() {
		scores = append(scores, entry.Score)
	}
	return scores
}

func TestGamesThatEndTogetherLoseNoScore(t *testing.T) {
	table := Table(filepath.Join(t.TempDir(), "new", "song"))
	var games sync.WaitGroup
	for score := range 10 {
		games.Go(func() {
			if err := table.Add(Entry{Score: score + 1}); err != nil {
				t.Error(err)
			}
		})
	}
	games.Wait()
	if got := points(table); !slices.Equal(got, []int{10, 9, 8, 7, 6, 5, 4, 3}) {
		t.Errorf("got %v", got)
	}
	for score, want := range map[int]int{11: 0, 10: 1, 4: 7, 3: Places} {
		if row, placed := Place(table.Best(), score); row != want || placed != (want < Places) {
			t.Errorf("%d takes row %d (%v), not %d", score, row, placed, want)
		}
	}
}

func TestWhatACrashLeavesHarmsNoScore(t *testing.T) {
	table := Table(t.TempDir())
	if err := table.Add(Entry{Score: 5}); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"1.new": `{"score": 9}`, "2.json": `{"score": 9`, "3.json": ""} {
		if err := os.WriteFile(filepath.Join(string(table), name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := table.Add(Entry{Score: 7}); err != nil || !slices.Equal(points(table), []int{7, 5}) {
		t.Errorf("got %v (%v)", points(table), err)
	}
}

// The sample is what the first release stored, so it must never be edited.
func TestAScoreOfTheFirstFormatOpensWhole(t *testing.T) {
	best := Table("testdata/format1").Best()
	if len(best) != 1 || !best[0].When.Equal(time.Date(2026, 12, 29, 3, 0, 0, 5e8, time.UTC)) {
		t.Fatalf("got %+v", best)
	}
	if want := (Entry{Name: "ZOË", Score: 48250, Grade: "A", Difficulty: "hard", Seed: 7, When: best[0].When}); best[0] != want {
		t.Errorf("got %+v", best[0])
	}
}

func TestAScoreOfALaterFormatIsNamedAndKept(t *testing.T) {
	const later = `{"format": 2, "score": 9}`
	table := Table(t.TempDir())
	path := filepath.Join(string(table), "1.json")
	if err := os.WriteFile(path, []byte(later), 0o666); err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	log.SetOutput(&said)
	defer log.SetOutput(os.Stderr)
	if err := table.Add(Entry{Score: 5}); err != nil || !slices.Equal(points(table), []int{5}) {
		t.Errorf("got %v (%v)", points(table), err)
	}
	if kept, _ := os.ReadFile(path); string(kept) != later || !strings.Contains(said.String(), "1.json is a score from a later release") {
		t.Errorf("the file holds %s, and the log %q", kept, &said)
	}
}
