package render_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"burble/engine/internal/control"
	"burble/engine/internal/kernel"
	"burble/engine/internal/render"
)

var seeds = flag.Uint64("seeds", 12, "how many generated patches each property is tried on")

const madeSeconds = 0.15 // of messages

// forSeeds runs a subtest for each seed, so that -run can pick one.
func forSeeds(t *testing.T, temper temper, try func(t *testing.T, a *author)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { try(t, newAuthor(seed, temper)) })
	}
}

// showOnFailure prints what is needed to repeat a failure with `burble render`.
func showOnFailure(t *testing.T, s setup) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("at %d Hz:\n%s\n%s", s.rate, s.patch, s.score)
		}
	})
}

func TestPropertyAnyPatchStaysFiniteAndLeavesNothing(t *testing.T) {
	t.Run("tame", func(t *testing.T) { forSeeds(t, tame, staysFiniteAndLeavesNothing) })
	t.Run("wild", func(t *testing.T) { forSeeds(t, wild, staysFiniteAndLeavesNothing) })
}

// FuzzGenerated tries seeds without end.
func FuzzGenerated(f *testing.F) {
	f.Fuzz(func(t *testing.T, seed uint64, isWild bool) {
		staysFiniteAndLeavesNothing(t, newAuthor(seed, map[bool]temper{false: tame, true: wild}[isWild]))
	})
}

func staysFiniteAndLeavesNothing(t *testing.T, a *author) {
	s, crowd := a.setup(madeSeconds)
	edited, reloads, leaves := a.patch(), a.IntN(2) == 0, a.IntN(3) == 0
	showOnFailure(t, s)
	score := s.score
	s.score = ""
	k := open(t, s)
	idle := k.r.InUse()
	k.apply(score)
	if k.until(madeSeconds / 2); reloads {
		showOnFailure(t, setup{patch: "// reloaded halfway as\n" + edited, rate: s.rate})
		k.reload(edited)
	}
	k.until(madeSeconds + 0.01)

	if leaves {
		k.apply("0 play e0; 0 play e1; 0 play e2")
		k.until(madeSeconds + 0.02).hub.Shared().Close()
	} else {
		k.apply("0 resume bus.near; 0 cancel t")
		for i := range max(crowd, madeIDs) {
			k.apply(fmt.Sprintf("0 stop i%d", i))
		}
	}
	const longestRingOut = 10
	now := madeSeconds + 0.1
	for k.until(now); !maps.Equal(k.r.InUse(), idle) && now < longestRingOut+1; now += 0.05 {
		k.until(now)
	}
	k.until(now + 0.05)

	for i := range k.left {
		if level := max(math.Abs(float64(k.left[i])), math.Abs(float64(k.right[i]))); !(level <= 1) {
			t.Fatalf("frame %d is %g, %g", i, k.left[i], k.right[i])
		}
	}
	c := k.r.Counters()
	if a.temper < wild && c.NotFinite > 0 {
		t.Errorf("%d voices blew up", c.NotFinite)
	}
	if started, ended := len(k.of(control.Started)), len(k.of(control.Ended)); started == 0 || ended != started || c.Instances+c.Voices+c.Virtual != 0 {
		t.Errorf("%d started and %d ended: %+v\n%+v", started, ended, c, k.census().Instances)
	}
	if left := k.r.InUse(); !maps.Equal(left, idle) {
		t.Errorf("in use at the end: %v\nand at the start: %v", left, idle)
	}
	if ids := k.hub.Shared().IDs(); strings.HasPrefix(ids[0], "i") {
		t.Errorf("the session still knows of %v", ids)
	}
}

func TestPropertyEveryKernelSetSoundsTheSame(t *testing.T) {
	forSeeds(t, smooth, func(t *testing.T, a *author) {
		s, _ := a.setup(madeSeconds)
		showOnFailure(t, s)
		var takes []*take
		for _, set := range kernel.Sets() {
			s.configure = func(c *render.Config) { c.Kernels = set }
			takes = append(takes, open(t, s).until(madeSeconds))
		}
		portable := takes[len(takes)-1]
		level := peak(portable.left)
		if level == 0 {
			t.Fatal("it is silent")
		}
		for i, k := range takes[:len(takes)-1] {
			wantAlike(t, kernel.Sets()[i].Name+", left", k.left, portable.left, level*1e-4)
			wantAlike(t, kernel.Sets()[i].Name+", right", k.right, portable.right, level*1e-4)
		}
	})
}

// One voice runs along time and several across lanes, so this sets each shape of the kernels against the others.
func TestPropertyNeighboursChangeNothing(t *testing.T) {
	forSeeds(t, smooth, func(t *testing.T, a *author) {
		s, crowd := a.setup(madeSeconds)
		s.score = "0.001 start me e0; 0.03 send me hit; 0.0512 set me f=300 a=0.3; 0.07 move me 1.5 1; 0.1 stop me"
		s.patch = strings.ReplaceAll(s.patch, "limit 40", "limit 99")
		alone := open(t, s).until(madeSeconds)
		for i := range crowd {
			at := a.Float64() * 0.05
			s.score += a.fill(fmt.Sprintf("; %.6f start n%d e0 f=<hertz> gain=0; %.6f send n%[2]d hit", at, i, at+a.Float64()*0.05), 1)
		}
		showOnFailure(t, s)
		crowded := open(t, s).until(madeSeconds)
		wantAlike(t, "left", crowded.left, alone.left, peak(alone.left)*1e-4)
		wantAlike(t, "right", crowded.right, alone.right, peak(alone.right)*1e-4)
	})
}

func TestAPieceThatIsOverCannotPlayForEver(t *testing.T) {
	k := open(t, setup{rate: 8000, score: "0 start m jingle", patch: `event hum { limit 2; out = sine(200Hz) * 0.1 }
		event jingle { tempo 240; section only 1beat then stop { }; when lfo(20Hz) > 0 { play hum() at 1/8 } }`}).until(11)
	if c := k.r.Counters(); c.Instances != 0 || c.Started < 3 {
		t.Errorf("%+v", c)
	}
}
