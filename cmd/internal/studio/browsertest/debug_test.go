package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestARunningGameIsDebugged(t *testing.T) {
	r := open(t, strings.Replace(tone, "  out", "  distance 1..10\n  out", 1)+"event spawner { on start { play tone() } }\n")
	game := r.game("Skyfall")
	r.send(game, "start early tome")
	r.press("Debug")
	r.see(".refused", `unknown event "tome"`)
	r.send(game, "start near tone level=0.25", "start far tone x=50", "start parent spawner")
	r.see(".clients", "Skyfall")
	r.see(".load", "tone")
	r.see(".instances [role=row]", "level 0.25")
	r.see(".instances [role=row]", "no out")

	r.fill("Filter instances", "too far")
	r.see(".instances header", "1 of 4")
	r.focus(control("Instances"))
	r.keys(kb.ArrowDown)
	r.see(".instances .detail", "it is 50 from the listener")

	const messages = `document.querySelectorAll(".log [role=rowgroup] > *").length`
	r.await(messages + " === 4")
	r.fill("Filter messages", "NEAR")
	r.await(messages + " === 1")
	r.see(".log", "start near tone")
	r.fill("Filter messages", "start -near")
	r.await(messages + " === 3")
}

func TestMarkupInPatchesAndMessagesStaysText(t *testing.T) {
	const markup = "<img src=x>"
	r := open(t, strings.ReplaceAll(`// MARKUP
event tone {
  param word = "MARKUP" in ["MARKUP", "b"] // MARKUP
  on start { emit said("MARKUP") }
  out = sine(1kHz) * 0.5
}
`, "MARKUP", markup))
	seeAsText := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			r.see(selector, markup)
		}
		if evaluate[bool](r.tab, `document.querySelector("img[src=x]") !== null`) {
			t.Fatal("text has become an element")
		}
	}
	r.press("Play")
	r.seek("event tone")
	r.keys(kb.F1)
	seeAsText(".editor", ".lead p", ".param p", ".param option", ".emit", ".cm-tooltip")
	r.seek("* 0.5")
	r.keys(` + sample("` + markup + `")`)
	seeAsText(".problems")

	r.press("Debug")
	r.send(r.game(markup), `start "`+markup+`" tone`, `set "`+markup+`" word="`+markup+`!"`)
	seeAsText(".clients", ".instances [role=cell]", ".refused")
}
