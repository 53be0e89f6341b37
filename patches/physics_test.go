package patches_test

import (
	"fmt"
	"testing"

	"burble/internal/measure"
)

func TestWindSingsAtTheSheddingFrequency(t *testing.T) {
	s := newStage(t)
	for _, speed := range []float64{8, 20} {
		song := s.hear(fmt.Sprint("wind gusts=0 whistle=1 speed=", speed), 3)
		want := 0.2 * speed / 0.0044 // the Strouhal number of a wire, and its thickness
		measure.Near(t, "pitch", song.Pitch(), want, want*0.04)
	}
	swing := func(gusts string) float64 { return crest(contour(s.hear("wind gusts="+gusts, 20).Between(1, 20), 0.5)) }
	exceeds(t, "swing of the level in gusts", swing("1"), swing("0"), 1.25)
}

func TestRainMergesFromDropsIntoAWash(t *testing.T) {
	s := newStage(t)
	rain := func(params string) measure.Signal { return s.hear("rain "+params, 3).Between(1, 3) }
	light, heavy := rain("intensity=0.1"), rain("intensity=1")
	exceeds(t, "crest factor of light rain", crest(light), crest(heavy), 2)
	exceeds(t, "level of heavy rain", heavy.RMS(), light.RMS(), 4)
	exceeds(t, "brightness in the open", brightness(heavy), brightness(rain("intensity=1 shelter=1")), 4)
}

func TestStereoEventsAreWide(t *testing.T) {
	s := newStage(t)
	for _, event := range []string{"wind", "rain", "thunder"} {
		sound, _ := s.take(event, 4)
		measure.Near(t, event+": correlation", sound.Left.Correlation(sound.Right), 0, 0.4)
		measure.Near(t, event+": balance in dB", measure.DB(sound.Left.RMS()/sound.Right.RMS()), 0, 3)
	}
}

func TestFireRoarsLowAndCracklesHigh(t *testing.T) {
	s := newStage(t)
	gas, wood := s.hear("fire crackle=0", 5, "4 send a flare"), s.hear("fire crackle=1", 4)
	flame := gas.Between(1, 4)
	measure.Within(t, "the flame's share below 600 Hz", share(flame, 0, 600), 0.9, 1)
	exceeds(t, "treble of wood", share(wood, 2000, 24000), share(flame, 2000, 24000), 50)
	exceeds(t, "crest factor of wood", crest(wood), crest(flame), 1.5)
	exceeds(t, "level of a flare", gas.Between(4.1, 4.6).RMS(), flame.RMS(), 1.5)
}

func TestAirTakesTheTrebleFromThunder(t *testing.T) {
	s := newStage(t)
	near, far := s.hear("thunder far=0", 7), s.hear("thunder far=1", 7)
	exceeds(t, "brightness of the crack", brightness(near.Between(0, 0.3)), brightness(near.Between(3, 4)), 4)
	measure.Within(t, "far thunder's share below 250 Hz", share(far, 0, 250), 0.9, 1)
	exceeds(t, "the swell of far thunder", far.Between(0.6, 2).RMS(), far.Between(0, 0.2).RMS(), 10)
}

// A bubble's pitch goes as one over its radius, and it rings as a tone.
func TestStreamIsMadeOfBubbles(t *testing.T) {
	s := newStage(t)
	shallow, deep := s.hear("stream flow=0 depth=0", 3), s.hear("stream flow=0 depth=1", 3)
	measure.Near(t, "ratio of pitches", brightness(shallow)/brightness(deep), 3, 0.6)
	tonality := func(water measure.Signal) (mean float64) {
		for i := range 50 {
			moment := water.Between(1+0.02*float64(i), 1.02+0.02*float64(i))
			mean += share(moment, moment.Pitch()-100, moment.Pitch()+100) / 50
		}
		return mean
	}
	exceeds(t, "tonality of a trickle", tonality(shallow), tonality(s.hear("stream flow=1 depth=0", 3)), 1.5)
}

func TestCarSoundsItsFiringFrequency(t *testing.T) {
	s := newStage(t)
	for _, c := range []struct{ rpm, cylinders float64 }{{3000, 4}, {6000, 4}, {3000, 6}, {4500, 8}} {
		note := s.hear(fmt.Sprintf("car rpm=%g cylinders=%g load=0.5", c.rpm, c.cylinders), 1)
		want := c.rpm / 60 * c.cylinders / 2
		measure.Near(t, "pitch", note.Pitch(), want, want*0.01)
	}
	coasting := s.hear("car rpm=3000", 2, "1 send a backfire")
	exceeds(t, "treble under load", share(s.hear("car rpm=3000 load=1", 1), 2000, 24000), share(coasting.Between(0, 1), 2000, 24000), 4)
	exceeds(t, "level of a backfire", coasting.Between(1, 1.03).RMS(), coasting.Between(0.5, 1).RMS(), 2)
}

func TestHelicopterChopsOnceABlade(t *testing.T) {
	s := newStage(t)
	for _, c := range []struct{ rpm, blades float64 }{{320, 2}, {320, 3}, {240, 5}} {
		chop := contour(s.hear(fmt.Sprintf("helicopter rpm=%g blades=%g", c.rpm, c.blades), 4), 0.002)
		measure.Near(t, "chops a second", chop.Spectrum().Strongest(3, 100), c.rpm/60*c.blades, 0.3)
	}
	measure.Within(t, "peak at rest", s.hear("helicopter rpm=0", 1).Peak(), 0, 1e-6)
}

func TestFootstepsTellTheGroundAndThePace(t *testing.T) {
	s := newStage(t)
	for force, want := range map[string]float64{"0": 0.115, "0.8": 0.055} {
		landings := onsets(s.hear("footstep force="+force, 0.5), 0.008, 0.3)
		if len(landings) != 2 {
			t.Fatalf("force %s lands at %v, not with a heel and a toe", force, landings)
		}
		measure.Near(t, "seconds from heel to toe", landings[1], want, want*0.15+0.008)
	}
	step := func(surface string) measure.Signal { return s.hear("footstep surface="+surface, 1) }
	for _, loose := range []string{"gravel", "grass", "snow", "water"} {
		exceeds(t, "length on "+loose, lasts(step(loose)), lasts(step("stone")), 1.5)
	}
	exceeds(t, "ring of metal", lasts(step("metal")), lasts(step("wood")), 1.5)
	exceeds(t, "brightness of grass", brightness(step("grass")), brightness(step("snow")), 2)
	exceeds(t, "brightness of gravel", brightness(step("gravel")), brightness(step("wood")), 4)
}

func TestImpactsTellMaterialSizeAndForce(t *testing.T) {
	s := newStage(t)
	hit := func(params string) measure.Signal { return s.hear("impact "+params, 2) }
	byDamping := []string{"stone", "wood", "glass", "metal"}
	for i, material := range byDamping[1:] {
		exceeds(t, "ring of "+material, lasts(hit("material="+material)), lasts(hit("material="+byDamping[i])), 1.5)
	}
	small, big := hit("material=glass size=0"), hit("material=glass size=1")
	measure.Near(t, "ratio of pitches", small.Pitch()/big.Pitch(), 8, 0.8)
	metal := hit("material=metal")
	exceeds(t, "early brightness", brightness(metal.Between(0, 0.2)), brightness(metal.Between(1, 1.2)), 1.3)
	var hard, soft float64
	for range 8 {
		hard += share(hit("force=1").Between(0, 0.05), 1000, 24000)
		soft += share(hit("force=0").Between(0, 0.05), 1000, 24000)
	}
	exceeds(t, "treble of a hard blow", hard, soft, 1.5)
}

func TestDoorSlipsFasterAsItSwings(t *testing.T) {
	var early, middle float64
	for _, at := range onsets(newStage(t).hear("door_creak pitch=20Hz length=5s", 5), 0.004, 0.12) {
		if at > 0.3 && at <= 0.8 {
			early += 2
		} else if at > 2.25 && at <= 3.25 {
			middle++
		}
	}
	measure.Near(t, "slips a second in mid swing", middle, 17, 5)
	exceeds(t, "slips a second in mid swing", middle, early, 1.5)
}

func TestWhooshIsLoudestAndHighestAsItPasses(t *testing.T) {
	s := newStage(t)
	swing := s.hear("whoosh length=2s", 2.5)
	coming, passing, going := swing.Between(0.1, 0.3), swing.Between(0.7, 0.9), swing.Between(1.6, 1.8)
	exceeds(t, "level", passing.RMS(), max(coming.RMS(), going.RMS()), 3)
	exceeds(t, "pitch", brightness(passing), max(brightness(coming), brightness(going)), 1.2)
	exceeds(t, "pitch of a cane", brightness(s.hear("whoosh size=0", 0.4)), brightness(s.hear("whoosh size=1", 0.4)), 4)
}

func TestGunshotIsABlastAndItsEchoes(t *testing.T) {
	s := newStage(t)
	shot, dry := s.hear("gunshot echo=1", 2), s.hear("gunshot echo=0", 2)
	measure.Within(t, "seconds to half of the peak", float64(shot.Onset(shot.Peak()/2))/shot.Rate, 0, 0.001)
	exceeds(t, "length with echoes", lasts(shot), lasts(dry), 4)
	exceeds(t, "brightness of the blast", brightness(shot.Between(0, 0.03)), brightness(shot.Between(0.6, 1)), 2)
	exceeds(t, "level with no silencer", dry.RMS(), s.hear("gunshot echo=0 silencer=1", 2).RMS(), 2)
}

func TestExplosionStretchesWithItsSize(t *testing.T) {
	s := newStage(t)
	small, big := s.hear("explosion size=0 debris=0", 8), s.hear("explosion size=1 debris=0", 8)
	measure.Near(t, "ratio of lengths", lasts(big)/lasts(small), 4, 1.3)
	exceeds(t, "brightness of the blast", brightness(big.Between(0, 0.1)), brightness(big.Between(2, 3)), 3)
	rubble := s.hear("explosion size=1 debris=1", 3)
	exceeds(t, "late treble of rubble", share(rubble.Between(1, 3), 2000, 24000), share(big.Between(1, 3), 2000, 24000), 10)
}

func TestHeartBeatsTwiceACycle(t *testing.T) {
	s := newStage(t)
	for _, bpm := range []float64{60, 150} {
		heart := s.hear(fmt.Sprint("heartbeat bpm=", bpm), 6)
		thuds := onsets(heart, 0.02, 0.4)
		if len(thuds) < 11 {
			t.Fatalf("%g beats a minute thud only at %v", bpm, thuds)
		}
		measure.Near(t, "beats a minute", 5*60/(thuds[10]-thuds[0]), bpm, bpm*0.03)
		measure.Within(t, "seconds of the squeeze", thuds[1]-thuds[0], 0.18, 0.36)
		measure.Within(t, "share below 200 Hz", share(heart, 0, 200), 0.9, 1)
	}
}
