// Package api keeps lists of what a release promises, which tests hold the code to.
package api

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var rewrite = flag.Bool("rewrite-api", false, "write the lists in internal/api from the code")

// Compare fails the test unless a list has exactly these lines, in any order.
func Compare(t *testing.T, list string, lines []string) {
	t.Helper()
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	if *rewrite {
		if err := os.WriteFile(list, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := missing(promised, lines); gone != "" {
		t.Errorf("%s promises these, which are gone or changed. If a release had them, put them back; if not, run 'make api'.%s", list, gone)
	}
	if added := missing(lines, promised); added != "" {
		t.Errorf("%s lacks these. To promise them for good, run 'make api'.%s", list, added)
	}
}

func missing(lines, from []string) (text string) {
	for _, line := range lines {
		if !slices.Contains(from, line) {
			text += "\n" + line
		}
	}
	return text
}
