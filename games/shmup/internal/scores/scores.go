// Package scores keeps the high scores. Each is a small file of its own, written once and renamed into place,
// so neither a crash nor a second copy of the game can touch the scores that are there.
package scores

import (
	"cmp"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Places is the length of a table.
const Places = 8

// format is raised only for a change that an older release would misread. A file that states none has format 1.
const format = 1

// An Entry is the result of one game.
type Entry struct {
	Name       string    `json:"name"`
	Score      int       `json:"score"`
	Grade      string    `json:"grade"`
	Difficulty string    `json:"difficulty"`
	Seed       int64     `json:"seed"`
	When       time.Time `json:"when"`
}

// A Table is the folder that holds one song's scores.
type Table string

// Best returns the top entries, the highest first and of equals the oldest. Files that are not entries are passed over,
// and so, with a line in the log, are those of a later format.
func (t Table) Best() []Entry {
	files, _ := os.ReadDir(string(t)) // There is no folder before the first score.
	var entries []Entry
	for _, file := range files {
		path := filepath.Join(string(t), file.Name())
		data, err := os.ReadFile(path)
		var stated struct{ Format int }
		var entry Entry
		switch {
		case err != nil || filepath.Ext(path) != ".json" || json.Unmarshal(data, &stated) != nil:
		case stated.Format > format:
			log.Printf("%s is a score from a later release, so it is kept but not shown", path)
		case json.Unmarshal(data, &entry) == nil && entry.Score > 0:
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.When.Compare(b.When)) })
	return entries[:min(len(entries), Places)]
}

// Place returns the row, from 0, that a score would take among the best, and whether it gets one.
func Place(best []Entry, score int) (row int, placed bool) {
	for row < len(best) && best[row].Score >= score {
		row++
	}
	return row, score > 0 && row < Places
}

// Add stores an entry.
func (t Table) Add(entry Entry) error {
	data, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(t), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(t), "*.new")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), strings.TrimSuffix(file.Name(), ".new")+".json")
}
