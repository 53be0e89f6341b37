package browsertest

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"burble/internal/testrig"
)

func TestAPatchIsPlayedEditedBrokenMendedAndSaved(t *testing.T) {
	r := open(t, tone)
	r.hearNothing()
	r.click(r.pointIn(control("Play"), 0.5, 0.5))
	r.hear(1000, 0.5)

	r.hold(r.pointIn(control("level"), 0.5, 0.5), r.pointIn(control("level"), 1, 0.5))()
	r.hear(1000, 1)
	r.keys(strings.Repeat(kb.PageDown, 8))
	r.hear(1000, 0.2)

	r.seek("sine(1")
	r.keys(kb.Backspace + "2")
	r.hear(2000, 0.2)
	r.wantOnDisk(tone)

	r.seek("* level")
	r.keys("s")
	r.see(".problems", "a.burble:3")
	r.see(".cm-lintRange-error", "levels")
	r.hear(2000, 0.2)

	r.keys(kb.Backspace + " * 2")
	r.await(`!document.querySelector(".problems, .cm-lintRange-error")`)
	r.hear(2000, 0.4)

	r.keys("s", kb.ModifierCtrl)
	r.see(".toolbar .hint", "saved")
	r.wantOnDisk(strings.Replace(tone, "(1000Hz) * level", "(2000Hz) * level * 2", 1))
	r.hear(2000, 0.4)
	r.press("Stop")
	r.hearNothing()
}

func TestADraggedNumberIsHeardBeforeItIsLetGo(t *testing.T) {
	r := open(t, tone)
	r.press("Play")
	from := r.pointIn(showing(".tok-number", "1000Hz"), 0.5, 0.5)
	release := r.hold(from, point{from.X + 82, from.Y})
	r.hear(1200, 0.5)
	release()

	r.keys("z", kb.ModifierCtrl)
	r.hear(1000, 0.5)
	r.seek("= 0.5")
	r.keys(strings.Repeat(kb.ArrowUp, 10), kb.ModifierAlt)
	r.hear(1000, 0.6) // a param that nobody has set follows its default
}

func TestTheEditorCompletesAndExplains(t *testing.T) {
	r := open(t, tone)
	r.seek("sine")
	r.keys(kb.F1)
	r.see(".cm-tooltip pre", "sine(freq")
	r.seek("* level")
	r.keys(".lowp")
	r.see(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]", "lowpass")
	time.Sleep(100 * time.Millisecond) // CodeMirror takes no key until a list has been open for 75 ms
	r.keys(kb.Enter + "(")
	r.see(".editor", "level.lowpass()")
	r.see(".cm-tooltip b", "freq")
}

func TestAnotherEditorsChangeIsNotOverwrittenUnasked(t *testing.T) {
	r := open(t, tone)
	r.press("Play")
	theirs := strings.Replace(tone, "1000", "500", 1)
	writeFile(t, r.patch(), theirs)
	r.see(".editor", "500Hz")
	r.hear(500, 0.5)

	r.seek("sine(5")
	r.keys(kb.Backspace + "6")
	r.hear(600, 0.5)
	theirs = strings.Replace(tone, "1000", "700", 1)
	writeFile(t, r.patch(), theirs)
	r.keys("s", kb.ModifierCtrl)
	r.see("dialog", "700Hz")
	r.wantOnDisk(theirs)
	r.press("Take the version on disk")
	r.hear(700, 0.5)

	r.focus(editor)
	r.keys("z", kb.ModifierCtrl)
	r.hear(600, 0.5)
	writeFile(t, r.patch(), tone)
	r.see(".banner", "changed on disk")
	r.press("Compare")
	r.see("dialog", "1000Hz")
	r.press("Overwrite it with mine")
	r.see(".toolbar .hint", "saved")
	r.wantOnDisk(strings.Replace(tone, "1000", "600", 1))
}

// restart has the same port, once that is free, since the browser keeps edits by address.
func (r *rig) restart(token string) {
	address, _ := url.Parse(r.URL)
	r.config.HTTP, r.config.Token = address.Port(), token
	testrig.Eventually(r.t, "the port", func() bool { return r.start(r.t) == nil })
}

func TestUnsavedEditsOutlastTheConnectionAndThePage(t *testing.T) {
	r := open(t, tone)
	r.seek("sine(1")
	r.keys(kb.Backspace + "2")
	r.stop()
	r.see(".banner", "not answering")
	r.keys(kb.Delete + "4")
	r.restart(r.config.Token)
	r.await(`!document.querySelector(".banner")`)
	r.press("Play")
	r.hear(2400, 0.5)

	r.close()
	r.stop()
	r.restart("another")
	r.tab = openTab(t, r.URL)
	r.see(".editor", "2400Hz")
	r.press("Play")
	r.hear(2400, 0.5)
	r.wantOnDisk(tone)
	r.press("Save")
	r.see(".toolbar .hint", "saved")
	r.wantOnDisk(strings.Replace(tone, "1000", "2400", 1))
}

func TestTheLibraryIsCopiedAndNewEventsStartFromIt(t *testing.T) {
	t.Chdir(t.TempDir())
	r := open(t, "")
	r.press("Play")
	r.listen("the first event", func(s sound) bool { return s.left > 0.01 })
	r.press("Copy the library to edit it")
	r.fill("Folder", "mine")
	r.see(".toolbar .hint", "saved")
	if _, err := os.Stat("mine/laser.burble"); err != nil {
		t.Fatal(err)
	}

	r.close()
	r = open(t, tone)
	r.press("laser")
	r.press("Copy into the project")
	r.fill("Name", "zap")
	r.see(".inspector h2", "zap")
	r.see(".editor", "event zap {")
	if text, err := os.ReadFile(filepath.Join(r.config.Daemon.Path, "zap.burble")); !strings.Contains(string(text), "param pitch") {
		t.Errorf("the new patch holds %q (%v)", text, err)
	}
}

func TestANewEventJoinsAProjectOfOneFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), patchName)
	writeFile(t, path, tone)
	r := openPath(t, path)
	r.press("New event")
	r.focus(control("Start from"))
	r.keys(kb.End)
	r.fill("Name", "plain")
	r.see(".inspector h2", "plain")
	r.press("Play")
	r.hear(440, 0.251)
	r.see(".editor", "event tone")
}
