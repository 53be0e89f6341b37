package rules

import (
	"math"
	"testing"

	"burble/games/shmup/internal/level"
)

// stage gives a minute at 120 bpm, with only the given enemies. The ship waits at the left, in lane 5.
func stage(enemies ...level.Spawn) *World {
	l := level.Build(level.Song{Seconds: 60}, level.Normal, 1)
	l.Enemies, l.Bonuses = enemies, nil
	w := New(l)
	w.Player.At.Y = LaneY(5)
	return w
}

// play advances by frames of 10 ms, and returns the times at which each thing happened.
func play(w *World, until float64, in Input) map[Happening][]float64 {
	times := map[Happening][]float64{}
	for w.Time < until {
		for _, e := range w.Advance(min(until, w.Time+0.01), in) {
			times[e.What] = append(times[e.What], w.Time)
		}
	}
	return times
}

func TestEnemiesArriveAndFireOnTheBeat(t *testing.T) {
	w := New(level.Build(level.Soundtrack(), level.Hard, 1))
	seen := map[level.Kind]int{}
	for last := w.lastID; !w.Over(); last = w.lastID {
		w.Advance(w.Time+0.005, Input{})
		for thing := range w.Things {
			if thing.ID <= last {
				continue
			}
			seen[thing.Kind]++
			if late := w.Time - w.Level.Song.TimeOf(math.Floor(w.Beat)); late > 0.0051 {
				t.Fatalf("a %s came %g s after the beat", thing.Kind, late)
			}
		}
	}
	if seen[Bullet] < 100 || seen[level.Boss] != 1 {
		t.Errorf("saw %v", seen)
	}
}

func TestAFollowerGoesToTheNoteAndARammerToThePlayer(t *testing.T) {
	w := stage(level.Spawn{Kind: level.Follower, Lane: 0}, level.Spawn{Kind: level.Rammer, Lane: 11})
	w.Level.Song.Chroma[9] = level.Curve{Rate: 1, Values: []float32{1}}
	if times := play(w, 4, Input{}); len(times[Died]) != 1 || len(w.Enemies) != 1 || math.Abs(w.Enemies[0].At.Y-LaneY(9)) > 2 {
		t.Errorf("died at %v, and %+v is left", times[Died], w.Enemies[0])
	}
}

func TestAWeakEnemyFleesAndHoldsItsFire(t *testing.T) {
	for kind := range breeds {
		w := stage(level.Spawn{Kind: kind, Lane: 8})
		play(w, 1.1, Input{})
		e, from := w.Enemies[0], w.Enemies[0].At
		w.damage(e, e.Health-1)
		times := play(w, 5, Input{})
		if fled := math.Abs(e.At.Y-from.Y) > 50 && len(w.Enemies) == 0 && len(times[Aimed]) == 0; fled != (kind != level.Boss) {
			t.Errorf("a weak %s went from %v to %v", kind, from, e.At)
		}
	}
}

func TestADeathCostsPointsAndFireButNotTheGame(t *testing.T) {
	w := stage(level.Spawn{Kind: level.Straight, Lane: 5})
	w.Tally.Score = 2000
	for w.Tally.Deaths == 0 {
		w.Advance(w.Time+0.01, Input{})
	}
	died := w.Time
	w.Advance(died+Disarmed-0.1, Input{Fire: true, Wave: true})
	if w.Tally.Score != 1500 || w.Tally.Shots+len(w.Shots) != 0 || w.Over() {
		t.Errorf("got %+v, with %d shots", w.Tally, len(w.Shots))
	}
	if w.Advance(died+Disarmed+0.3, Input{Fire: true}); len(w.Shots) == 0 {
		t.Error("the ship never fired again")
	}
}

func TestAShieldTakesOneHit(t *testing.T) {
	w := stage(level.Spawn{Time: 1, Kind: level.Straight, Lane: 5}, level.Spawn{Time: 3, Kind: level.Straight, Lane: 5})
	w.Level.Bonuses = []level.Spawn{{Kind: level.Shield, Lane: 5}}
	if times := play(w, 9, Input{}); len(times[Deflected]) != 1 || len(times[Died]) != 1 || times[Died][0] < times[Deflected][0] {
		t.Errorf("got %v", times)
	}
}

func TestOnlyOneWaveOnEachBeatBuildsTheGroove(t *testing.T) {
	w := stage()
	for _, try := range []struct {
		time   float64
		groove int
	}{{0.45, 1}, {1.05, 2}, {1.5, 3}, {2, 4}, {2.5, 5}, {2.55, 1}, {3, 2}, {3.7, 0}, {3.8, 0}, {4, 0}, {4.5, 1}} {
		if w.Advance(try.time, Input{Wave: true}); w.Player.Groove != try.groove {
			t.Errorf("at %g s the groove is %d, not %d", try.time, w.Player.Groove, try.groove)
		}
	}
}

func TestTheBossAttacksWhenTheMusicSaysOrElseOnTheBar(t *testing.T) {
	w := stage(level.Spawn{Time: 2, Kind: level.Boss})
	asked := play(w, 3, Input{})[BossAsked]
	w.ScheduleBoss(4.1)
	struck := play(w, 7, Input{})[BossStruck]
	if len(asked) != 1 || len(struck) != 2 || math.Abs(struck[0]-4.1) > 0.011 || math.Abs(struck[1]-6) > 0.011 {
		t.Errorf("it asked at %v and struck at %v", asked, struck)
	}
	if left := play(w, 59, Input{})[BossLeft]; len(left) != 1 || w.Boss.Beaten || len(w.Enemies) != 0 {
		t.Errorf("it left at %v", left)
	}
}

func TestHeatFollowsHitsKillsAndDeaths(t *testing.T) {
	for name, test := range map[string]struct {
		do   func(*World)
		sign float64
	}{
		"hits":    {func(w *World) { w.account(&Thing{Kind: Shot, struck: []int{1}}, false) }, 1},
		"misses":  {func(w *World) { w.account(&Thing{Kind: Shot}, false) }, -1},
		"kills":   {func(w *World) { w.account(&Thing{}, true) }, 1},
		"escapes": {func(w *World) { w.account(&Thing{Health: 1}, true) }, -1},
		"deaths":  {(*World).hurtPlayer, -1},
	} {
		w := stage()
		for range 80 {
			test.do(w)
		}
		if w.Advance(6, Input{}); w.Heat*test.sign < 0.1 {
			t.Errorf("%s leave the heat at %g", name, w.Heat)
		}
	}
}

func TestTheBotOutplaysAnIdleShipAndMeetsMoreEnemies(t *testing.T) {
	for difficulty := range level.Hard + 1 {
		l := level.Build(level.Soundtrack(), difficulty, 1)
		idle, played, bot := New(l), New(l), Bot{}
		idle.Advance(math.Inf(1), Input{})
		for !played.Over() {
			now := played.Time + 1.0/60
			played.Advance(now, bot.Input(played, now))
		}
		t.Logf("%v: %+v, grade %s, boss beaten %v; idle %+v", difficulty, played.Tally, played.Tally.Grade(l.Seconds), played.Boss.Beaten, idle.Tally)
		if p, i := played.Tally, idle.Tally; p.Kills*2 < p.Enemies || p.Deaths >= i.Deaths || p.Enemies <= i.Enemies || i.Grade(l.Seconds) != "D" {
			t.Error("the bot did no better, or had it no harder")
		}
	}
}
