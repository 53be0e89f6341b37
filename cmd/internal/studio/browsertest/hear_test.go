package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

func TestControlsAreMadeFromTheDeclaration(t *testing.T) {
	r := open(t, `event horn {
  param pitch = 400Hz in 100Hz..4kHz
  param level = -6dB in -40dB..0dB
  var ratio = 1
  distance 1..11 linear
  on leap(by = 2) { ratio = by }
  out = sine(pitch * ratio) * level
}
`)
	r.keys(" ")
	r.hear(400, 0.501)
	r.fill("pitch value", "1.3 kHz")
	r.fill("level value", "-20")
	r.hear(1300, 0.1)
	r.press("leap")
	r.hear(2600, 0.1)
	r.press("Reset the params")
	r.hear(800, 0.501)

	pad := `document.querySelector(".pad")`
	r.click(r.pointIn(pad, 0.4, 0.5))
	r.listen("it on the left", func(s sound) bool { return s.left > 0.1 && s.right < s.left/4 })
	r.focus(pad)
	r.keys(strings.Repeat(kb.ArrowRight, 8))
	r.listen("it on the right", func(s sound) bool { return s.right > 0.1 && s.left < s.right/4 })
	r.click(r.pointIn(pad, 0.98, 0.5))
	r.hearNothing()
}

func TestAnInstrumentIsPlayedFromTheKeyboard(t *testing.T) {
	r := open(t, "event organ {\n  param freq = C3\n  out = sine(freq) * 0.5\n}\n")
	key := func(what input.DispatchKeyEventType) {
		call(r.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: what, Key: "h", Code: "KeyH"})
	}
	r.see(".piano", "H")
	key(kb.KeyDown)
	r.hear(440, 0.5)
	key(kb.KeyUp)
	r.hearNothing()
	r.keys("x")
	r.see(".inspector .figure", "C5")
	key(kb.KeyDown)
	r.hear(880, 0.5)
}

func TestAWireShowsItsWaveform(t *testing.T) {
	r := open(t, tone)
	r.press("Graph")
	r.click(r.pointIn(showing(".wire", "sine →"), 0.5, 0.5))
	r.see(".probe header", "-1 to 1")
	r.press("Show the waveform of out")
	r.see(".probe header", "-0.5 to 0.5")
	r.fill("level value", "0.25")
	r.see(".probe header", "-0.25 to 0.25")
	r.see(".cost dd", "%")

	r.press("Close the waveform")
	r.press("Play")
	// The tone is bright where the spectrogram, which runs from 20 Hz to 24 kHz, has 1 kHz.
	r.await(`((canvas) => {
		const y = canvas.height * Math.log(24000 / 1000) / Math.log(24000 / 20);
		const green = (y) => canvas.getContext("2d").getImageData(canvas.width - 2, y, 1, 1).data[1];
		return Math.max(green(y - 1), green(y), green(y + 1)) > 150 && green(y / 2) < 50;
	})(document.querySelector("canvas[aria-label^=Spectrogram]"))`)
}
