package render_test

import (
	"fmt"
	"strings"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/render"
)

func TestAReloadKeepsWhatIsWaiting(t *testing.T) {
	patch := func(source string, version int) string {
		return fmt.Sprintf(`param g = 0
			event e {
				on fuse(n = 0) { after 400ms { emit bang(n, g, %[2]d); at beat { stop } } }
				on tick { at beat { emit line(%[2]d) } }
				every 300ms { emit round() }
				out = %[1]s * 0.1
			}`, source, version)
	}
	for _, source := range []string{"sine(200Hz)", "saw(200Hz).lowpass(1kHz)"} {
		k := play(t, patch("sine(200Hz)", 1), "0 start a e; 0.15 send a fuse 7; 0.15 send a tick; 0.3 set global g=5", 0.2)
		k.reload(patch(source, 2))
		k.until(1.1).wantLog(control.Emit, "14400 round, 24000 line 2, 26400 bang 7 5 2, 28800 round, 43200 round")
		k.wantLog(control.Ended, "48240 e stopped")
	}
}

func TestAReloadDropsAWaitThatHasGoneAndShortensARound(t *testing.T) {
	k := play(t, "event e { oneshot; on start { after 9s { emit late() } } }\nevent f { every 60s { emit round() } }", "0 play e; 0 play f", 0.2)
	k.reload("event e { oneshot }\nevent f { every 200ms { emit round() } }")
	k.until(0.5).wantLog(control.Emit, "19200 round")
	k.wantOneEnd(9600, 9600+1100)
}

func TestEveryBarKeepsToTheLines(t *testing.T) {
	const patch = `event m { param bpm = 240 smooth 0; tempo bpm; meter 2/4; every beat { emit b(bar, beat) } }
		event e { every bar { emit line() } }
		event shot { oneshot; every beat { emit never() }; out = decay(start, 10ms) }`
	k := play(t, patch, "0 start m m; 0.1 start a e; 0.1 play shot; 0.5 set m bpm=120; 1.1 stop m; 1.1 stop a", 0.6)
	k.reload(patch)
	k.until(2.1).wantLog(control.Emit, "0 b 0 0, 12000 b 0 1, 24000 line, 24000 b 1 0, 48000 b 1 1")
	k = play(t, patch, "0 start m m; 0.1 pause m; 1.1 resume m", 1.3)
	k.wantLog(control.Emit, "0 b 0 0, 60000 b 0 1")
	k = play(t, "event m { tempo 960; section a 2beats then stop {}; every beat { emit b(beat) } }", "0 play m", 0.3)
	k.wantLog(control.Emit, "0 b 0, 3000 b 1")
}

func TestAFullTimetableCanBookAsItFires(t *testing.T) {
	k := play(t, "event e { limit 2000; every beat { } }", strings.Repeat("0 play e;", render.MaxTimed), 0.6)
	k.wantLog(control.Dropped, "")
}
