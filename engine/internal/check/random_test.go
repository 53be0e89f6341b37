package check

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// forms are expressions, in which each @ stands for another.
var forms = []string{
	"a", "b", "c", "v", "p", "s", "x", "go", "0", "1", "2Hz", "1beat", `"mono.wav"`, "noise()",
	"(@ + @)", "(@ * @)", "(@ / @)", "(@ == @)", "(-@)", "[@, @]", "(@)[0]", "(@)[1]", "[@, @][@]", "(if @ { @ } else { @ })",
	"delay(@, 1)", "delay(@, 1)", "delay(@, @)", "sum(@)", "count(@)", "pan(@, @)", "curve(@, [0, 1], [@, @])",
	"random(@, @)", "choose([@, @])", "shuffle(@)", "sample(@)", `sample("lines/{a}.wav")`, "echo(@)", "last(@)",
}

const leafForms = 14

func randomExpression(r *rand.Rand, depth int) string {
	if depth == 0 {
		return forms[r.IntN(leafForms)]
	}
	return fill(r, forms[r.IntN(len(forms))], depth-1)
}

func fill(r *rand.Rand, form string, depth int) string {
	for strings.Contains(form, "@") {
		form = strings.Replace(form, "@", randomExpression(r, r.IntN(depth+1)), 1)
	}
	return form
}

// Changing bytes at random seldom gives a patch that parses, so this builds them from the grammar.
func TestRandomGraphs(t *testing.T) {
	const patch = `def echo(in) { out = in + delay(out, 1) }
def last(in) = in[count(in) - 1]
event e { param p = 1; param s = "mono.wav"; a = @; b = @; c = delay(@, 1); var v = @; out = @; on go { v = @ } }`
	r, valid := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		text := fill(r, patch, 3)
		func() {
			defer func() {
				if failure := recover(); failure != nil || t.Failed() {
					t.Fatalf("%v\n%s", failure, text)
				}
			}()
			if loadAndInspect(t, text) {
				valid++
			}
		}()
	}
	if valid < 100 {
		t.Errorf("only %d patches were valid, which tests too little", valid)
	}
}
