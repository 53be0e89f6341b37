package examples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

const bossTempo = 140

type mood [3]float64 // normal, confident, danger

type battle struct{ health, combo, bossHealth, rage float64 }

func (b battle) String() string {
	return fmt.Sprintf("health=%g combo=%g boss_health=%g rage=%g", b.health, b.combo, b.bossHealth, b.rage)
}

func (b battle) hero() mood { return mood{b.health * (1 - b.combo), b.health * b.combo, 1 - b.health} }

func (b battle) foe() mood {
	return mood{b.bossHealth * (1 - b.rage), (1 - b.bossHealth) * (1 - b.rage), b.rage}
}

func (b battle) both() (mean mood) {
	for i := range mean {
		mean[i] = (b.hero()[i] + b.foe()[i]) / 2
	}
	return mean
}

// Each stem is known by the keys of its first notes.
var bossGroups = []struct {
	instruments []string
	wanted      func(battle) mood
	stems       map[string]mood
}{
	{[]string{"drum_kit"}, battle.hero, map[string]mood{"41": {1, 0, 0}, "36 49": {0, 1, 0}, "35 52": {0, 0, 1}}},
	{[]string{"clarinet", "flute"}, battle.foe, map[string]mood{"67": {1, 0, 0}, "75": {0, 1, 0}, "79": {0, 0, 1}}},
	{[]string{"strings"}, battle.both, map[string]mood{"36 48": {1, 0, 0}, "36 60": {0.2, 0.8, 0}, "36 67 68": {0.2, 0, 0.8}}},
	{[]string{"brass"}, battle.both, map[string]mood{"48 55": {1, 0, 0}, "63 67": {0, 1, 0}, "48 54": {0, 0, 1}, "60 72": {0, 0.5, 0.5}}},
}

func nearestStem(stems map[string]mood, wanted mood) (nearest string) {
	least := math.Inf(1)
	for name, stem := range stems {
		var distance float64
		for i := range stem {
			distance += (stem[i] - wanted[i]) * (stem[i] - wanted[i])
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}

func notesBetween(notes []mark, from, to int64) []mark {
	return slices.DeleteFunc(slices.Clone(notes), func(n mark) bool { return n.frame < from || n.frame >= to })
}

func TestBossGroupsPlayTheirNearestStems(t *testing.T) {
	t.Parallel()
	battles, random := []battle{{1, 0, 1, 0}, {1, 1, 0, 0}, {0, 0, 1, 1}, {0, 0, 0, 0}}, rand.New(rand.NewPCG(1, 2))
	for range 60 {
		battles = append(battles, battle{random.Float64(), random.Float64(), random.Float64(), random.Float64()})
	}
	const apart = rate / 50
	var score strings.Builder
	for i, b := range battles {
		fmt.Fprintf(&score, "%f start m fight %v\n%f stop m now\n", float64(i)/50, b, (float64(i)+0.5)/50)
	}
	sound := solo(example(t, "boss", score.String(), float64(len(battles))/50)).Render(t)
	for _, group := range bossGroups {
		notes, seen := struck(sound, group.instruments...), map[string]bool{}
		for i, b := range battles {
			var keys []string
			for _, n := range notesBetween(notes, int64(i)*apart, int64(i+1)*apart) {
				keys = append(keys, n.name)
			}
			slices.Sort(keys)
			got, want := strings.Join(keys, " "), nearestStem(group.stems, group.wanted(b))
			if seen[got] = true; got != want {
				t.Errorf("with %v, %v play %q, not %q", b, group.instruments, got, want)
			}
		}
		if len(seen) != len(group.stems) {
			t.Errorf("%v played only %v", group.instruments, seen)
		}
	}
}

// Up to the line the notes are the old stem's, and after it they are those that the new one would have reached.
func TestBossSwitchesOnTheGridAndKeepsThePlayhead(t *testing.T) {
	t.Parallel()
	render := func(score string) measure.Sound { return solo(example(t, "boss", score, 7.5)).Render(t) }
	normal, danger := render("0 start m fight"), render("0 start m fight health=0 rage=1")
	turned := render("0 start m fight\n1.8 set m health=0 rage=1") // in the first beat of the second bar
	for _, group := range bossGroups {
		line := beatFrame(bossTempo, 5)
		if group.instruments[0] == "brass" {
			line = beatFrame(bossTempo, 8)
		}
		part := func(sound measure.Sound, from, to int64) []mark {
			return notesBetween(struck(sound, group.instruments...), from, to)
		}
		wantList(t, "before the line", part(turned, 0, line), part(normal, 0, line)...)
		wantList(t, "after it", part(turned, line+1, math.MaxInt64), part(danger, line+1, math.MaxInt64)...)
		for _, note := range part(danger, line, line+1) { // among any long notes that are taken up there
			if !slices.Contains(part(turned, line, line+1), note) {
				t.Errorf("%v miss %v", group.instruments, note)
			}
		}
	}
}

// At half health, normal and danger are equally near.
func TestBossDoesNotFlutter(t *testing.T) {
	t.Parallel()
	drums := func(swing float64) []mark {
		score := "0 start m fight health=0.52\n"
		for beat := range 8 {
			score += fmt.Sprintf("%f set m health=%f\n", (float64(beat)+0.5)*60/bossTempo, 0.5-swing*math.Pow(-1, float64(beat)))
		}
		return struck(solo(example(t, "boss", score, 3.5)).Render(t), "drum_kit")
	}
	steady := drums(0)
	wantList(t, "drums", drums(0.03), steady...)
	if slices.Equal(drums(0.1), steady) {
		t.Error("a real change is ignored")
	}
}

func TestBossFadesOutInTwoBars(t *testing.T) {
	t.Parallel()
	const over = 0.5 + 8*60.0/bossTempo
	sound := example(t, "boss", "0 start m fight\n0.5 send m over", 7).Render(t)
	measure.Within(t, "dB at the end", measure.DB(sound.Left.Between(over, 7).Peak()/sound.Left.Peak()), -90, -30)
	if len(framesOf(sound, engine.Ended, "fight")) != 1 {
		t.Error("the piece did not end")
	}
}
