//go:build linux

package daemon_test

import (
	"os/exec"
	"strings"
	"testing"

	"burble/internal/testrig"
)

// Each oscsend comes from a port of its own, and all of them name the same instances.
func TestOscsendCarriesTheWholeVocabulary(t *testing.T) {
	testrig.Need(t, "oscsend")
	t.Parallel()
	d := serve(t, `param lift = 0Hz
		event car {
			param rpm = 600
			var boost = 0
			on backfire(force = 1) { boost = force }
			distance 10..20 linear
			out = sine(rpm / 3 + lift + boost) * 0.25 * [1, 1]
		}`)
	for _, step := range []struct {
		words        string
		pitch, level float64
	}{
		{"/burble/start sssf car1 car rpm 900", 300, 0.25},
		{"/burble/set ssf car1 rpm 3000", 1000, 0.25},
		{"/burble/i/car1/rpm f 1500", 500, 0.25},
		{"/burble/send ssh car1 backfire 100", 600, 0.25},
		{"/burble/set ssd global lift 50", 650, 0.25},
		{"/burble/move siii car1 0 0 -15", 650, 0.125},
		{"/burble/set ssi listener z -15", 650, 0.25},
		{"/burble/i/car1/gain F", 0, 0},
		{"/burble/start sssT car1 car gain", 650, 0.25},
		{"/burble/at ssfss beat within 1.5 pause car1", 0, 0},
		{"/burble/resume s car1", 650, 0.25},
		{"/burble/stop ss car1 now", 0, 0},
		{"/burble/play ssi car z -15", 250, 0.25},
	} {
		said, err := exec.Command("oscsend", append([]string{"localhost", portOf(d.osc)}, strings.Fields(step.words)...)...).CombinedOutput()
		must(t, err, string(said))
		t.Log(step.words)
		d.hears(step.pitch, step.level)
	}
	d.await("refused", 0)
}
