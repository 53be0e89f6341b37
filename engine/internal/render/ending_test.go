package render_test

import (
	"fmt"
	"strings"
	"testing"

	"burble/engine/internal/control"
)

func TestAGotoDoesNotReviveAnEnding(t *testing.T) {
	const patch = `event m { tempo 960; section a 2bars {}; section b 2bars {}; section e 3bars ending {}
		on done { finish }; on go { goto b at bar } }`
	k := play(t, patch, "0 start m m; 0.1 send m done; 0.3 send m go", 1.2)
	k.wantOneEnd(48000, 48400)
	k = play(t, patch, "0 start m m; 0.1 send m done; 0.3 set m section=b", 1.2)
	k.wantLog(control.Ended, "")
}

func TestTheEndOfAPieceStopsItsLoopsAndLetsItsStingersFinish(t *testing.T) {
	k := play(t, `event air { out = noise() * 0.1 }
		event hit { oneshot; on start { after 400ms { emit done() } } }
		event sting { section s 1bar then t {}; section t 1bar then stop {} }
		event m { tempo 960; on start { play air(); play hit(); play sting() }; section a 1bar then stop {} }`,
		"0 forecast 0.1 beats sections; 0 start m m", 0.7)
	var ends []string
	for _, n := range k.of(control.Ended) {
		ends = append(ends, fmt.Sprintf("%s %.2f", n.Event, float64(n.Frame)/rate-0.004))
	}
	if got, want := strings.Join(ends, ", "), "air 0.25, hit 0.40, sting 0.50, m 0.50"; got != want {
		t.Errorf("ended: %s, want %s", got, want)
	}
	for _, n := range append(k.of(control.Beat), k.of(control.Section)...) {
		if n.Event != "m" {
			t.Fatalf("a stinger reported a %s", n.Type)
		}
	}
}

func TestTheOpeningSectionIsDealtFromItsDeck(t *testing.T) {
	const then = " 1beat then shuffle([a, b, c]) {}\n"
	for id := range 8 {
		k := play(t, "event m { tempo 1200; section a"+then+"section b"+then+"section c"+then+"}", fmt.Sprint("0 start ", id, " m"), 0.12)
		if log := k.log(control.Section); strings.Count(log, " a") != 1 || strings.Count(log, " b") != 1 || strings.Count(log, " c") != 1 {
			t.Errorf("sections: %s", log)
		}
	}
}

func TestAGroupOfNotesHasAVelocityAndAChance(t *testing.T) {
	k := play(t, `event i { param note = 0; param velocity = 1; on start { emit n(note, velocity) } }
		event m { tempo 960; track t plays i; section a 1bar then stop { t: notes("[60,64@0.5]@0.5 [1 [2]@0.5]?0 [[67]@0.5]@50%*2 69") } }`, "0 play m", 0.3)
	k.wantLog(control.Emit, "0 n 60 0.5, 0 n 64 0.25, 6000 n 67 0.25, 7500 n 67 0.25, 9000 n 69 1")
}
