package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"burble/internal/measure"
	"burble/internal/testrig"
)

func TestPlayTakesItsStepsAndStops(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch)
	burble(t, "play", "a.burble", "pitch=A4", "--send", "pitch=2kHz", "--send", "ask why", "--seconds", "1.1", "--output", "out.wav").
		exits(0).prints("emit heard(why, 2000)")
	left := leftOf(t, "out.wav")
	left = left.Frames(left.Onset(0), left.Last(0))
	measure.Near(t, "length", float64(len(left.Samples))/left.Rate, 1.1, 0.1)
	measure.Near(t, "first pitch", left.Between(0, 0.3).Pitch(), 440, 0.5)
	measure.Near(t, "second pitch", left.Between(0.6, 0.9).Pitch(), 2000, 0.5)
}

func TestPlayEndsWithAOneshotAndSaysWhenItIsNotHeard(t *testing.T) {
	testrig.Isolate(t)
	burbleLine(t, "play laser").exits(0, "There is no sound card", "Playing in silence")
}

func TestPlayFollowsTypingAndSaves(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch)
	p := launch(t, "play", "-i", ".", "tone", "--output", "out.wav")
	fmt.Fprint(p.in, "pitch=500\nsing\nask first\n")
	p.await("emit heard(first, 500)")

	saveFile(t, "a.burble", "event tone {")
	p.await("The old sound goes on")
	saveFile(t, "a.burble", strings.ReplaceAll(tonePatch, "heard", "changed"))
	p.await("Reloaded.")
	fmt.Fprintln(p.in, "ask second")
	p.await("emit changed(second, 500)")

	fmt.Fprint(p.in, "\nask third\n")
	p.await("emit changed(third, 1000)")
	p.interrupt().exits(0, `unknown command "sing"`, "a.burble:1:")
	left := leftOf(t, "out.wav")
	measure.Within(t, "largest step", left.LargestStep(), 0.01, 0.08)
	if left.Last(0) == len(left.Samples)-1 {
		t.Error("the file ends before the fade does")
	}
}

func TestPlayAndDescribeShowSections(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch+`event song {
  tempo 1200
  track lead plays tone
  section calm 1bar then war { lead: notes("C4") }
  section war 2bars { lead: notes("C5") }
}`)
	burbleLine(t, "play . song --seconds 0.5 --output null").exits(0).prints("section calm at bar 0\nsection war at bar 1\n")
	burbleLine(t, "describe .").exits(0).prints("event song (music, ", "track lead\n  section calm 1bar of 4/4\n  section war 2bars of 4/4\n")
}

func TestPlayEndsWithItsInput(t *testing.T) {
	inFolderWith(t, "a.burble", tonePatch)
	p := launch(t, "play", "-i", "a.burble", "--output", "null")
	fmt.Fprintln(p.in, "ask last")
	p.in.Close()
	p.wait().exits(0).prints("emit heard(last, 1000)")
}

func TestDemoWritesAFileWithNoSoundCard(t *testing.T) {
	testrig.Isolate(t)
	inFolderWith(t)
	burble(t, "demo").exits(0, "There is no sound card", "pulse:", "oto:").prints(demoFile, "0:00  ")
	tour := leftOf(t, demoFile)
	measure.Within(t, "level", measure.DB(tour.RMS()), -40, -10)
	measure.Within(t, "peak", tour.Peak(), 0.1, 1)
}

func TestDemoPlaysThroughASoundServer(t *testing.T) {
	recording := testrig.StartPulse(t).Record(testrig.Sink)
	inFolderWith(t)
	burble(t, "devices").exits(0).prints("pulse", testrig.Sink, "null")
	demo := launch(t, "demo")
	demo.await("0:00  ")
	testrig.Eventually(t, "sound at the sink", func() bool {
		_, found := recording.Onset(0, 0.01)
		return found
	})
	demo.interrupt().exits(0)
	if _, err := os.Stat(demoFile); err == nil {
		t.Error("it wrote a file as well")
	}
}

func TestDevicesSaysWhatIsMissing(t *testing.T) {
	testrig.Isolate(t)
	burble(t, "devices").exits(0, "not available: pulse").prints("null")
}
