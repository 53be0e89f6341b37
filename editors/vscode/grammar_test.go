// Package vscode tests the TextMate grammar.
package vscode

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"burble/engine/authoring"
	"burble/internal/testrig"
)

func TestGrammarHasTheLanguagesWords(t *testing.T) {
	var grammar struct {
		Repository map[string]struct{ Match string }
	}
	text, err := os.ReadFile("burble.tmLanguage.json")
	if err == nil {
		err = json.Unmarshal(text, &grammar)
	}
	if err != nil {
		t.Fatal(err)
	}
	words, firstList := authoring.Words(), regexp.MustCompile(`\(([\w%|]+)\)`)
	for rule, list := range map[string][]string{
		"declarations": words.Declarations, "statements": words.Statements, "options": words.Options,
		"operators": words.Operators, "builtins": words.Builtins, "suffixes": words.Suffixes,
	} {
		if want := "(" + strings.Join(list, "|") + ")"; firstList.FindString(grammar.Repository[rule].Match) != want {
			t.Errorf("the words of the rule %q must be %s", rule, want)
		}
	}
}

// marks stand before a word in the cases below, for the scope that it must have.
var marks = map[rune]string{
	'ⓓ': "storage.type", 'ⓚ': "keyword.control", 'ⓞ': "keyword.other", 'ⓤ': "keyword.other.unit", 'ⓜ': "keyword.operator",
	'ⓣ': "entity.name.type", 'ⓕ': "entity.name.function", 'ⓒ': "support.function", 'ⓥ': "variable.other", 'ⓐ': "variable.parameter",
	'ⓑ': "variable.language", 'ⓝ': "constant.numeric", 'ⓟ': "constant.numeric.note", 'ⓢ': "string.quoted.double",
	'ⓡ': "comment.line.double-slash", 'ⓧ': "source",
}

func TestGrammarInVSCodesTokenizer(t *testing.T) {
	testrig.Need(t, "node")
	if _, err := os.Stat("node_modules/vscode-textmate"); err != nil {
		t.Skip("vscode-textmate is not installed: run `make lint-editors`")
	}
	cases := []string{
		`ⓓevent ⓣtaxi ⓞfrom ⓧcar { ⓚoneshot; ⓓbus ⓣsfx } ⓡ// play "it"`,
		`ⓓdef ⓕfiring(ⓧrpm) ⓜ= ⓧrpm ⓜ/ ⓝ60`,
		`	ⓓparam ⓥgain = ⓝ880ⓤHz ⓞin ⓝ100ⓤhzⓜ..ⓝ4ⓤkHz ⓞsmooth ⓝ1.5e2ⓤms`,
		`ⓚlimit ⓝ32 ⓞsteal ⓧoldest ⓞcooldown ⓝ20ⓤms`,
		`ⓥlimit = ⓧtempo * ⓝ50ⓤ% + ⓝ7 ⓜ% ⓝ2 + ⓧosc2`,
		`ⓥout = ⓒsaw(ⓟC#3 * ⓧA4x).ⓒlowpass(ⓟEb2, ⓐq: ⓝ.5) * ⓑgate`,
		`  .ⓒmy_own(ⓐtrack: ⓑtrue)`,
		`ⓓon ⓕhit(ⓧforce = 1) { ⓚplay ⓒtap() ⓞat ⓑbar ⓞwithin ⓝ2ⓤbars; ⓚstop ⓞnow }`,
		`ⓚwhen ⓧgain > 1 ⓚand ⓚnot ⓧfixed { ⓥlevel = 1 ⓞover ⓝ2ⓤs }`,
		`ⓚsend ⓧhall -ⓝ18ⓤdB`,
		`ⓚright ⓜ+ⓧx`,
		`ⓓsection ⓣcalm ⓝ1ⓤbar ⓞthen ⓧwar { ⓐlead: ⓒnotes(ⓢ"C4 // \") }`,
		`ⓥgröße = ⓚif ⓑkey > 1 { ⓑkey * 2 } ⓚelse { ⓢ"not closed }`,
		`ⓓproject { ⓚvoices ⓝ64 }`,
	}
	var lines []string
	for _, c := range cases {
		lines = append(lines, strings.Map(func(r rune) rune {
			if marks[r] != "" {
				return -1
			}
			return r
		}, c))
	}
	input, _ := json.Marshal(lines)
	node := exec.Command("node", "testdata/tokenize.js")
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	var tokens [][][2]string
	if err != nil || json.Unmarshal(output, &tokens) != nil || len(tokens) != len(cases) {
		t.Fatalf("%v: %s", err, output)
	}
	for i, c := range cases {
		want, got := scopesAsked(c), scopesFound(lines[i], tokens[i])
		for _, offset := range slices.Sorted(maps.Keys(want)) {
			if got[offset] != want[offset]+".burble" {
				t.Errorf("%s\n%q starts with %s, want %s", lines[i], lines[i][offset:], got[offset], want[offset])
			}
		}
	}
}

// scopesAsked returns the scopes that a case marks, by their offsets in its line.
func scopesAsked(marked string) map[int]string {
	scopes, offset := map[int]string{}, 0
	for _, r := range marked {
		if marks[r] != "" {
			scopes[offset] = marks[r]
		} else {
			offset += len(string(r))
		}
	}
	return scopes
}

// scopesFound returns the scope of each byte of a line.
func scopesFound(line string, tokens [][2]string) []string {
	scopes := make([]string, 0, len(line))
	for _, token := range tokens {
		scopes = append(scopes, slices.Repeat(token[1:], len(token[0]))...)
	}
	return scopes
}
