package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// show writes an expression with all its brackets.
func show(e Expr) string {
	join := func(items []Expr) string {
		var shown []string
		for _, item := range items {
			shown = append(shown, show(item))
		}
		return strings.Join(shown, " ")
	}
	switch e := e.(type) {
	case *Name:
		return e.Text
	case *Number:
		return fmt.Sprintf("%.3g%s", e.Value, e.Unit)
	case *Text:
		return `"` + e.Value + `"`
	case *List:
		return "[" + join(e.Items) + "]"
	case *Index:
		return show(e.List) + "[" + show(e.Index) + "]"
	case *Conditional:
		return "(if " + join([]Expr{e.Condition, e.Then, e.Else}) + ")"
	case *Operation:
		if e.Left == nil {
			return "(" + e.Operator.Text + " " + show(e.Right) + ")"
		}
		return "(" + show(e.Left) + " " + e.Operator.Text + " " + show(e.Right) + ")"
	case *Call:
		var args []string
		for _, arg := range e.Args {
			args = append(args, strings.TrimPrefix(arg.Name.Text+":"+show(arg.Value), ":"))
		}
		return e.Name.Text + "(" + strings.Join(args, " ") + ")"
	}
	return "?"
}

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, problems := Parse("a.burble", []byte(text))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return file
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a + b * c - d":                       "((a + (b * c)) - d)",
		"a / b / c % d":                       "(((a / b) / c) % d)",
		"-a ^ b ^ -c":                         "(- (a ^ (b ^ (- c))))",
		"a or b and not c < d + 1":            "(a or (b and (not (c < (d + 1)))))",
		"a || !b && c":                        "(a or ((not b) and c))",
		"a * b.f(c, q: 2).g()":                "(a * g(f(b c q:2)))",
		"-a.f()":                              "(- f(a))",
		"2.f() + 2.5.f()":                     "(f(2) + f(2.5))",
		"[a, [b, c],][1][i].f()":              "f([a [b c]][1][i])",
		"-6dB":                                "0.501dB",
		"a * -12st":                           "(a * 0.5st)",
		"a -6dB":                              "(a - 2dB)",
		"f(a) -6dB":                           "(f(a) - 2dB)",
		"-6Hz":                                "(- 6Hz)",
		"50% * 7%2":                           "((0.5% * 7) % 2)",
		"[2KHZ, 1bar, .5, 1e2ms]":             "[2e+03Hz 1bars 0.5 0.1s]",
		"C#3 + Eb2":                           "(C#3 + Eb2)",
		`"a\b // c"`:                          `"a\b // c"`,
		"if a { 1 } else if b { 2 } else {3}": "(if a 1 (if b 2 3))",
		"höhe + 音量":                           "(höhe + 音量)",

		"a +\n b":                     "(a + b)",
		"a // why\n\n .f()\n .g()":    "g(f(a))",
		"a.\n f()":                    "f(a)",
		"f(\na\n+ b,\nq:\nc,\n)":      "f((a + b) q:c)",
		"[a\n, b]":                    "[a b]",
		"if a {\n1\n}\nelse {\n2\n}":  "(if a 1 2)",
		"in + over * on + event + if": "(((in + (over * on)) + event) + if)",
	} {
		body := mustParse(t, "event e {\nout = "+text+"\n}").Decls[0].(*Block).Body
		if got := show(body[0].(*Assign).Value); got != want || len(body) != 1 {
			t.Errorf("%q is %s in %d statements, want %s in one", text, got, len(body), want)
		}
	}
}

func TestKeywordsCanBeNames(t *testing.T) {
	words := strings.Fields("event def bus param var on when every if else not play emit stop after over in smooth " +
		"limit oneshot priority distance send duck snapshot project tempo meter track section goto at")
	for _, word := range words {
		text := strings.ReplaceAll("event W {\nW = 1\nparam W = W\nout = W\non W(W = 1) {\nW = W\nplay e(W: W)\n}\n}\ndef W(W) = W", "W", word)
		if file := mustParse(t, text); len(file.Decls) != 2 || len(file.Decls[0].(*Block).Body) != 4 {
			t.Errorf("%s is misread", word)
		}
	}
}

func TestSettings(t *testing.T) {
	for text, want := range map[string]string{
		"oneshot":                             "oneshot",
		"limit 32 cooldown 20ms steal none":   "limit 32 cooldown 0.02s steal none",
		"priority -1":                         "priority (- 1)",
		"distance 2..60 linear":               "distance 2 60 linear",
		"distance .5..2.5":                    "distance 0.5 2.5",
		"cone 90..240 -12dB":                  "cone 90 240 0.251dB",
		"send hall -18dB":                     "send hall 0.126dB",
		"send hall (wet + 1) / 2":             "send hall ((wet + 1) / 2)",
		"duck under voice by -12dB hold 1s; ": "duck under voice by 0.251dB hold 1s",
	} {
		var words []string
		for _, c := range mustParse(t, "event e { "+text+" }").Decls[0].(*Block).Body[0].(*Setting).Clauses {
			words = append(words, c.Word.Text, c.Name.Text)
			for _, v := range c.Values {
				words = append(words, show(v))
			}
		}
		if !slices.Equal(strings.Fields(strings.Join(words, " ")), strings.Fields(want)) {
			t.Errorf("%q is %q, want %q", text, words, want)
		}
	}
}

func TestCommentsDocumentDeclarations(t *testing.T) {
	event := mustParse(t, `// Not this.

// A car,
// idling.
event car { // nor this
  param rpm = 1 // Speed.
  param load = 1
  // Misfire.
  on bang {}
}`).Decls[0].(*Block)
	got := []string{event.Doc, event.Body[0].(*Param).Doc, event.Body[1].(*Param).Doc, event.Body[2].(*On).Doc}
	if want := []string{"A car,\nidling.", "Speed.", "", "Misfire."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColumnsCountCharacters(t *testing.T) {
	_, problems := Parse("a.burble", []byte("\uFEFFevent é {\r\n\tö = 1 $\r\n}"))
	if len(problems) != 1 || problems[0].Pos.String() != "a.burble:2:8" || problems[0].Pos.Source != "\tö = 1 $" {
		t.Errorf("got %v", problems)
	}
}
