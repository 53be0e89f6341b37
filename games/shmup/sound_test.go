package main

import (
	"math"
	"slices"
	"testing"

	"burble/engine"
	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/rules"
	"burble/games/shmup/internal/sound"
	"burble/internal/measure"
	"burble/internal/testrig"
	"burble/sdk"
)

// The session stays open to the end here, so an instance that the game forgot would be left over.
func TestEveryThingSoundsAndTheBossWaitsForTheBar(t *testing.T) {
	t.Parallel()
	d := serve(t)
	audio := sdk.Connect(sdk.Options{Address: d.address})
	defer audio.Close()
	must(t, audio.Wait(t.Context()))

	track := sound.Soundtrack()
	l := level.Build(track.Song, level.Hard, 1)
	l.Enemies, l.Bonuses = nil, []level.Spawn{{Kind: level.Gem}, {Kind: level.Power}}
	for lane, kind := range []level.Kind{level.Straight, level.Follower, level.Rammer, level.Giant, level.Striker, level.Boss} {
		l.Enemies = append(l.Enemies, level.Spawn{Kind: kind, Lane: 2 * lane})
	}
	world, music := rules.New(l), sound.Play(audio, track)
	effects := sound.NewEffects(audio, music, world, 1)

	var bot rules.Bot
	var cued, struck bool
	testrig.Eventually(t, "the boss's attack", func() bool {
		now := music.Now()
		events := world.Advance(now, bot.Input(world, now))
		effects.Update(events)
		for _, e := range events {
			struck = struck || e.What == rules.BossStruck
		}
		for _, n := range audio.Update() {
			if n.Type == sdk.Error {
				t.Error(n)
			}
			effects.Hear(n)
			cued = cued || n.Type == sdk.Cue
		}
		return cued && struck
	})

	things := map[string]int{}
	for thing := range world.Things {
		things[map[level.Kind]string{rules.Ship: "shmup_ship", rules.Shot: "shmup_shot", rules.Bullet: "shmup_bullet", level.Boss: "shmup_boss"}[thing.Kind]]++
	}
	delete(things, "")
	for event, n := range things {
		testrig.Eventually(t, "one "+event+" for each on the field", func() bool { audio.Update(); return d.count(event) == n })
	}

	// Whatever this short fight did not bring about.
	var rest []rules.Event
	for what := range rules.BossLeft + 1 {
		rest = append(rest, rules.Event{What: what, Thing: *world.Enemies[0]})
	}
	effects.Update(slices.DeleteFunc(rest, func(e rules.Event) bool { return e.What == rules.Aimed || e.What == rules.Fled }))
	audio.Update()
	effects.Stop()
	music.Stop()
	d.wantClean(func() { audio.Update() })
}

func TestEffectsAreInTheKeyOfTheMusic(t *testing.T) {
	t.Parallel()
	const fSharp = 369.994
	for event, semitones := range map[string]float64{
		"shmup_gem lane=0": 12, "shmup_gem lane=7": 19, "shmup_shot barrel=1": 15, "shmup_enemy lane=3": 3, "shmup_stinger": 12,
	} {
		heard := measure.Job{Patch: `event music { key "F# minor" }`, Score: "0 start m music\n0 play " + event, Seconds: 0.12}.Render(t)
		at := func(semitones float64) float64 {
			return heard.Left.Between(0.03, 0.12).Amplitude(fSharp * math.Exp2(semitones/12))
		}
		if at(semitones) < 4*max(at(semitones-1), at(semitones+1), 0.0002) || len(heard.Of(engine.Error)) > 0 {
			t.Errorf("%s is not %g semitones above F#4", event, semitones)
		}
	}
}
