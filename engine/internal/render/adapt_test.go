package render_test

import "testing"

func TestALibraryEventTakesTheProjectsSettings(t *testing.T) {
	const score = "0 start a car rpm=2000 x=6; 0.05 set a rpm=4000"
	plain := open(t, setup{library: true, patch: "bus sfx", score: score}).until(0.15)
	adapted := open(t, setup{library: true, score: "0 set bus.sfx gain=0.5;" + score, patch: `param wet = 0.25
		bus sfx
		event car from car { bus sfx; distance 2..10 linear; send master wet }`}).until(0.15)
	near(t, "the level", rms(adapted.right[2400:])/rms(plain.right[2400:]), 0.5*(0.5+0.25), 0.001)
}
