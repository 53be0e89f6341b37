package engine_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

// languageWords returns each word that the manual shows as code, but for the few that are keywords wherever a value may stand.
func languageWords(t *testing.T) (words []string) {
	for _, page := range []string{"language", "music", "songs"} {
		text, err := os.ReadFile("../docs/" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range regexp.MustCompile("`[^`\n]+`").FindAllString(string(text), -1) {
			words = append(words, regexp.MustCompile(`\b[a-zA-Z]\w*`).FindAllString(code, -1)...)
		}
	}
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return slices.Contains([]string{"if", "not", "out"}, word) })
}

// A patch may have used any word before the language did, so its own meaning must win.
func TestNoWordOfTheLanguageIsReserved(t *testing.T) {
	words := languageWords(t)
	for role, form := range map[string]string{
		"signal":     "event _# { @ = 7; on _go { emit _is(@) } }",
		"condition":  "event _# { @ = 7; when @ { if @ { emit _is(@) } } }",
		"period":     "event _# { @ = 1ms; every @ { after @ { emit _is(7); stop now } } }",
		"param":      "event _# { param @ = 7; on _go { emit _is(@) } }",
		"in a piece": "event _# { tempo 99; section _a 9bars; param @ = 7; on _go { emit _is(@) } }",
		"var":        "event _# { var @ = 6; on _go { @ = @ + 1; emit _is(@) } }",
		"argument":   "event _# { on _go(@ = 7) { emit _is(@) } }",
		"global":     "param @ = 7; event _# { on _go { emit _is(@) } }",
		"def":        "def @(_a) = _a + 1; event _# { on _go { emit _is(@(5).@()) } }",
		"def's own":  "def _f#(@) = @ + 1; event _# { on _go { emit _is(_f#(@: 6)) } }",
		"event":      "event @ { on start { emit _is(7) } }; event _# { on _go { play @() } }",
		"track":      `event _i# { on start { emit _is(7) } }; event _# { track @ plays _i#; section _a 1bar { @: notes("C4") } }`,
	} {
		for some := range slices.Chunk(words, 128) { // as many pieces as may play
			var patch, score strings.Builder
			for i, word := range some {
				fmt.Fprintln(&patch, strings.NewReplacer("@", word, "#", fmt.Sprint(i)).Replace(form))
				if fmt.Fprintf(&score, "0 start w_%s _%d\n", word, i); strings.Contains(form, "_go") {
					fmt.Fprintf(&score, "0 send w_%s _go\n", word)
				}
			}
			told := map[string]float64{}
			for _, n := range measure.Render(t, patch.String(), score.String(), 0.004).Of(engine.Emit) {
				told[n.ID] = n.Args[0].Number()
			}
			for _, word := range some {
				if got := told["w_"+word]; got != 7 {
					t.Errorf("as a name (%s), %s gives %g", role, word, got)
				}
			}
		}
	}
}
