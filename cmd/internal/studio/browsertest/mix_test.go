package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBusesAreMixedAndAFaderIsWrittenBack(t *testing.T) {
	const patch = "\uFEFF// Oddly  laid out.\r\nbus music {\r\n  duck under speech by -20dB\r\n\ton start {  gain = -6dB  } // keep\r\n}\r\nbus speech\r\n" +
		"snapshot far { music.gain = -40dB }\r\n" +
		"event theme { bus music; out = sine(500Hz) * 0.5 }\r\nevent line { bus speech; out = sine(2kHz) * 0.5 }"
	r := open(t, patch)
	r.press("Mix")
	r.press("Play theme")
	r.hear(500, 0.2506)
	r.await(`document.querySelector("[aria-label='music left']").ariaValueText === "-15.0 dB"`)
	r.focus(control("music fader"))
	r.keys(strings.Repeat(kb.ArrowUp, 6))
	r.hear(500, 0.354)
	r.press("Write to patch: music fader")
	r.see(".toasts", "Wrote music gain")
	r.wantOnDisk(strings.Replace(patch, "-6dB", "-3dB", 1))
	r.hear(500, 0.354)

	r.press("Play line")
	r.see(".duck", "-20.0 dB")
	r.press("Solo music")
	r.hear(500, 0.0354)
	r.press("Solo music")
	r.press("Mute music")
	r.hear(2000, 0.5)
	r.press("Stop line")
	r.hearNothing()
	r.press("Clear mute and solo")
	r.hear(500, 0.354)

	r.press("Events")
	r.seek("gain = -3")
	r.keys(strings.Repeat(kb.ArrowDown, 3), kb.ModifierAlt)
	r.hear(500, 0.2506) // the patch has the last word again

	r.press("Mix")
	r.press("Snapshot far on")
	r.listen("it far off", func(s sound) bool { return s.left > 0.001 && s.left < 0.004 })
}
