package check

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"burble/engine/internal/audiofile"
	"burble/patches"
)

var (
	fencedPatch = regexp.MustCompile("(?ms)^[ \t]*```burble[ \t\r]*\n(.*?)^[ \t]*```")
	quotedText  = regexp.MustCompile(`"([^"\n]*)"`)
	patternHole = regexp.MustCompile(`\{.*\}`)
)

// documentedPatches returns the patches in the README and the docs, by file and line.
func documentedPatches(t testing.TB) map[string]string {
	const root = "../../../"
	pages, _ := filepath.Glob(root + "docs/*.md")
	readme, _ := filepath.Glob(root + "README.md")
	found := map[string]string{}
	for _, page := range append(pages, readme...) {
		data, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		for _, at := range fencedPatch.FindAllStringSubmatchIndex(text, -1) {
			found[fmt.Sprint(filepath.Base(page), ":", 1+strings.Count(text[:at[0]], "\n"))] = text[at[2]:at[3]]
		}
	}
	if len(found) == 0 {
		t.Fatal("the docs hold no patches")
	}
	return found
}

// midi returns a file of four tracks, each with one note.
func midi() string {
	const track = "MTrk\x00\x00\x00\x0c" + "\x00\x90\x3c\x64" + "\x60\x80\x3c\x00" + "\x00\xff\x2f\x00"
	return "MThd\x00\x00\x00\x06\x00\x01\x00\x04\x00\x60" + strings.Repeat(track, 4)
}

// withNamedFiles returns a patch with a stand-in for each file that it names. A pattern gets one
// for the number 1, and one for each plain word that the patch quotes.
func withNamedFiles(text string) []string {
	pairs, keys, quoted := []string{"a.burble", text}, []string{"1"}, quotedText.FindAllStringSubmatch(text, -1)
	for _, match := range quoted {
		if word := match[1]; word != "" && !strings.ContainsAny(word, "./{ ") {
			keys = append(keys, word)
		}
	}
	for _, match := range quoted {
		for _, key := range keys {
			if name := path.Clean(patternHole.ReplaceAllLiteralString(match[1], key)); audiofile.IsAudio(name) {
				pairs = append(pairs, name, wav(1))
			} else if strings.HasPrefix(strings.ToLower(path.Ext(name)), ".mid") {
				pairs = append(pairs, name, midi())
			}
		}
	}
	return pairs
}

// Each patch in the docs is a whole project, and gives neither an error nor a warning.
func TestDocumentedPatches(t *testing.T) {
	for place, text := range documentedPatches(t) {
		t.Run(place, func(t *testing.T) {
			if _, problems := Load(files(withNamedFiles(text)...), "", patches.Library, ""); len(problems) > 0 {
				t.Error(problems)
			}
		})
	}
}
