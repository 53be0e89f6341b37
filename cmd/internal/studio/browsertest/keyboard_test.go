package browsertest

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp/kb"
)

var roles = strings.Fields("button link slider textbox searchbox combobox checkbox application grid table meter image dialog")

// checkControls wants a name for each control and picture, as a screen reader would get it, and Tab
// to reach all that the mouse can work.
func (r *rig) checkControls(view string) {
	r.t.Helper()
	named := 0
	for _, node := range call(r.tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if node.Ignored || node.Role == nil || !slices.Contains(roles, strings.Trim(string(node.Role.Value), `"`)) {
			continue
		}
		if named++; node.Name == nil || strings.Trim(string(node.Name.Value), `" `) == "" {
			r.t.Errorf("%s: a %s has no label", view, node.Role.Value)
		}
	}
	if named == 0 {
		r.t.Fatalf("%s has no controls", view)
	}

	// What shows another cursor is a control too. A wire's is the box that it leaves, and the rest have keys in their holders.
	const unreached = `[...(document.querySelector("dialog") ?? document).querySelectorAll("*")].filter((e) => {
		const offered = e.matches("button, input, select, a, [tabindex='0']") || !["auto", "text", "default"].includes(getComputedStyle(e).cursor);
		return offered && e.checkVisibility() && !e.closest(":disabled, .wire") && !e.matches(".frame > svg") &&
			!reached.has(e.closest("button, input, select, a, [tabindex='0'], [contenteditable]"));
	}).map((e) => e.outerHTML.slice(0, 120))`
	evaluate[bool](r.tab, `window.reached = new Set(), window.tracking ??= (addEventListener("focusin", (e) => reached.add(e.target)), true)`)
	for presses := 0; ; presses += 10 {
		left := evaluate[[]string](r.tab, unreached)
		if len(left) == 0 {
			return
		} else if presses > 3*named {
			r.t.Fatalf("%s: Tab does not reach %q", view, left)
		}
		r.keys(strings.Repeat(kb.Tab, 10))
	}
}

func TestEveryControlHasALabelAndIsReachedByTab(t *testing.T) {
	r := open(t, `param speed = 1 in 0..2
bus music { param tone = 1kHz; on clear {}; out = input.lowpass(tone) }
snapshot quiet { music.gain = -12dB }
event zither {
  param freq = A3
  param kind = "a" in ["a", "b"]
  on mute(depth = 1) {}
  out = sine(freq).pan(0.5)
}
`+piece)
	r.fill("Find an event", "th") // the library's rows are all alike
	r.press("Both")
	r.press("Show the waveform of sine")
	r.await(`document.querySelector(".waveforms")`)
	r.checkControls("Events")

	for _, dialog := range []string{"New event", "Keys"} {
		r.press(dialog)
		r.await(`document.querySelector("dialog")`)
		r.checkControls(dialog)
		r.keys(kb.Escape)
		r.await(`!document.querySelector("dialog")`)
	}

	r.keys("2")
	r.press("music")
	r.await(control("music tone"))
	r.checkControls("Mix")

	r.keys("3")
	r.see(".inspector h2", "theme")
	r.press("Play")
	r.see(".pieces button", "theme")
	r.checkControls("Music")

	r.keys("5")
	r.see(".instances", "theme")
	r.checkControls("Debug")

	r.press("Stop all")
	r.dropSong()
	r.checkControls("Song")
}
