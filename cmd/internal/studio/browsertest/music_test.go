package browsertest

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"

	"burble/internal/testrig"
)

const piece = `event theme {
  tempo 480
  param danger = 0 in 0..1
  track lead plays beep nearest [1 - danger, danger] at beat {
    notes("A4") is [1, 0]
    notes("A5") is [0, 1]
  }
  section calm 1000bars {}
  section wild 1000bars {}
}

event beep {
  param freq = A4
  out = sine(freq) * 0.5
}
`

func TestMusicIsFollowedAndSteered(t *testing.T) {
	r := open(t, piece)
	r.press("Music")
	r.press("Play")
	r.hear(440, 0.5)
	r.see(".mood [aria-current=true]", "A4")
	r.fill("danger value", "1")
	r.hear(880, 0.5)
	r.see(".mood [aria-current=true]", "A5")
	r.await(`document.querySelector("[aria-label='Level of lead']").ariaValueNow > 0.5`)
	r.await(`document.querySelector(".clock dd").textContent > 1`)

	r.click(r.pointIn(showing(".sections button", "wild"), 0.5, 0.5))
	r.see(".sections [aria-current=true]", "wild")
	r.send(r.game("game"), "at 512bars play beep")
	r.see(".waiting", "play beep")
}

func (r *rig) dropSong() {
	path := filepath.Join(r.t.TempDir(), "band.wav")
	writeFile(r.t, path, string(testrig.Song(testrig.Beats(0, 8, 120, 120), 8)))
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(r.tab, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 600, Y: 300, Data: data})
	}
	r.await(control("high edge of low"))
}

func TestADroppedSongIsPlayedAndItsBandsAreTuned(t *testing.T) {
	r := open(t, tone)
	r.dropSong()
	r.see(".tiles", "Tempo120")
	r.press("Play")
	r.listen("the song", func(s sound) bool { return s.left > 0.05 })

	const onsets = `document.querySelector(".band-card:last-child .hint").textContent`
	before := evaluate[string](r.tab, onsets)
	r.hold(r.pointIn(control("high edge of low"), 0.5, 0.5), r.pointIn(`document.querySelector(".spectrum canvas")`, 0.5, 0))()
	r.see(".written", "low=20..20000Hz")
	r.await(onsets + js(" !== %s", before))
}
