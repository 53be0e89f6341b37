//go:build amd64 && (linux || windows)

package render_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"burble/engine/internal/kernel"
	"burble/engine/internal/render"
)

// Each event has one instance, or enough for one of the wide shapes. All move, and some go out of earshot and return.
func TestMachineCodeGivesTheBytesOfTheKernels(t *testing.T) {
	events := strings.Fields("car helicopter fire stream wind rain heartbeat shield footstep impact gunshot thunder door_creak explosion")
	for turn := range 4 {
		s, random := wholeCorpus(uint64(turn), []int{1, 3, 12, 20}[turn]), rand.New(rand.NewPCG(uint64(turn), 3))
		s.library, s.patch = true, s.patch+"bus hall { out = input.compress().chorus().reverb().phaser() }\n"
		for i, event := range events {
			s.patch += fmt.Sprintf("event %s from %[1]s { distance 2..60; limit 100; send hall -9dB }\n", event)
			for id := range []int{1, 5, 13, 27}[(i+turn)%4] {
				s.score += fmt.Sprintf("%f start %s%d %[2]s x=3 vx=9 gain=0.05\n", random.Float64()*0.01, event, id)
				s.score += fmt.Sprintf("0.1234 move %s%d %d 1\n0.3 move %[1]s%[2]d -2 0\n", event, id, 5+95*(id%2))
			}
		}
		t.Run(fmt.Sprint(turn), func(t *testing.T) {
			t.Parallel()
			s.configure = func(c *render.Config) { c.NoJIT = true }
			want := open(t, s).until(0.4)
			sets := slices.DeleteFunc(kernel.Sets(), func(set *kernel.Set) bool { return set.Lanes == 0 })
			if len(sets) == 0 {
				t.Skip("needs AVX2")
			}
			for _, set := range sets {
				s.configure = func(c *render.Config) { c.Kernels = set }
				got := open(t, s).until(0.4)
				if got.jobs < want.jobs+20 {
					t.Errorf("%s: %d jobs were done, and %d with no code to make", set.Name, got.jobs, want.jobs)
				}
				wantAlike(t, set.Name+", left", got.left, want.left, 0)
				wantAlike(t, set.Name+", right", got.right, want.right, 0)
			}
		})
	}
}
