package level

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type passage struct {
	label            string
	intensity, ahead float32
	note             int
}

// songOf strings together passages of 16 s at 120 bpm in D, with a stress on the fourth beat.
func songOf(passages ...passage) Song {
	s := Song{Tonic: 2}
	for _, p := range passages {
		s.Segments = append(s.Segments, Segment{s.Seconds, s.Seconds + 16, p.label, float64(p.intensity)})
		for beat := range 32 {
			s.Beats = append(s.Beats, s.Seconds)
			s.Onsets = append(s.Onsets, Onset{s.Seconds, [...]float64{0.2, 0.1, 0.1, 1}[beat%4]})
			if beat%4 == 0 {
				s.Downbeats = append(s.Downbeats, s.Seconds)
			}
			s.Seconds += 0.5
		}
		for range 16 * 25 {
			s.Intensity.add(p.intensity)
			s.Ahead.add(p.ahead)
			for class := range s.Chroma {
				s.Chroma[class].add(0.2)
				s.Chroma[class].Rate = 25
			}
			s.Chroma[p.note].Values[len(s.Ahead.Values)-1] = 1
		}
	}
	s.Intensity.Rate, s.Ahead.Rate = 25, 25
	return s
}

// within returns the spawns of a passage, timed from its start.
func within(spawns []Spawn, passage int) (found []Spawn) {
	for _, s := range spawns {
		if s.Time -= 16 * float64(passage); s.Time >= 0 && s.Time < 16 {
			found = append(found, s)
		}
	}
	return found
}

// The last passages of this song draw the boss away from the others.
func build(difficulty Difficulty, seed int64, passages ...passage) *Level {
	for range len(passages) + 1 {
		passages = append(passages, passage{"Z", 1, 0.5, 0})
	}
	return Build(songOf(append([]passage{{"Y", 0.5, 0.5, 0}}, passages...)...), difficulty, seed)
}

func TestWavesFollowIntensityAndLookAhead(t *testing.T) {
	l := build(Normal, 1, passage{"A", 0.4, 0.5, 0}, passage{"A", 0.7, 0.1, 0}, passage{"A", 0.7, 0.5, 0}, passage{"A", 0.7, 0.9, 0})
	for i := 1; i < 4; i++ {
		if less, more := len(within(l.Enemies, i)), len(within(l.Enemies, i+1)); less == 0 || less >= more {
			t.Errorf("passage %d has %d enemies, and the next %d", i, less, more)
		}
	}
}

func TestQuietBringsBonusesInPlaceOfEnemies(t *testing.T) {
	l := build(Hard, 1, passage{"A", 0.1, 0.5, 0})
	kinds := map[Kind]int{}
	for _, s := range l.Bonuses {
		kinds[s.Kind]++
	}
	if len(within(l.Enemies, 1)) != 0 || len(within(l.Bonuses, 1)) != 32 || len(l.Bonuses) != 32 || len(kinds) != 4 {
		t.Errorf("got %d enemies, and the bonuses %v", len(within(l.Enemies, 1)), kinds)
	}
}

func TestWavesComeOnTheStressedBeatAtTheHeightOfTheNote(t *testing.T) {
	spawns := within(build(Easy, 1, passage{"A", 0.4, 0.5, 9}).Enemies, 1)
	if len(spawns) == 0 {
		t.Fatal("no enemies")
	}
	for _, s := range spawns {
		if s.Lane != 7 || math.Mod(s.Time, 2) != 1.5 {
			t.Errorf("%+v is not a fifth above D on the fourth beat", s)
		}
	}
}

func TestARepeatBringsBackItsPatternAndOnlyItsOwn(t *testing.T) {
	for seed := range int64(10) {
		l := build(Normal, seed, passage{"A", 0.7, 0.5, 0}, passage{"B", 0.7, 0.5, 0}, passage{"A", 0.7, 0.5, 0})
		first, other, again := within(l.Enemies, 1), within(l.Enemies, 2), within(l.Enemies, 3)
		if !slices.Equal(first, again) || slices.Equal(first, other) {
			t.Errorf("seed %d:\nA %v\nB %v\nA %v", seed, first, other, again)
		}
	}
}

func TestSeedAndDifficulty(t *testing.T) {
	l := Build(Soundtrack(), Normal, 1)
	if !reflect.DeepEqual(l, Build(Soundtrack(), Normal, 1)) || slices.Equal(l.Enemies, Build(Soundtrack(), Normal, 2).Enemies) {
		t.Error("the seed does not decide the level")
	}
	if easy, hard := len(Build(Soundtrack(), Easy, 1).Enemies), len(Build(Soundtrack(), Hard, 1).Enemies); easy >= len(l.Enemies) || len(l.Enemies) >= hard {
		t.Errorf("easy has %d enemies, normal %d and hard %d", easy, len(l.Enemies), hard)
	}
}

func TestTheSoundtrackHasEveryEnemyAndItsBossAtTheShowdown(t *testing.T) {
	l := Build(Soundtrack(), Easy, 7)
	times := map[Kind][]float64{}
	for _, s := range l.Enemies {
		times[s.Kind] = append(times[s.Kind], s.Time)
	}
	if len(times) != 6 || !slices.Equal(times[Boss], []float64{l.Song.Segments[7].Start}) {
		t.Errorf("got %d kinds, and bosses at %v", len(times), times[Boss])
	}
}

func TestSongsWithNothingInThem(t *testing.T) {
	for _, seconds := range []float64{0, 0.3, 10} {
		l := Build(Song{Seconds: seconds, Tonic: -1}, Normal, 1)
		text, err := json.Marshal(l)
		if err != nil || strings.Contains(string(text), "null") || len(l.Enemies) > 0 || (len(l.Bonuses) > 0) != (seconds == 10) {
			t.Errorf("%g s of silence gave %s (%v)", seconds, text, err)
		}
	}
}

func TestEverythingArrivesInOrderOnABeat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := Song{Intensity: Curve{0.2, rapid.SliceOf(rapid.Float32Range(0, 1)).Draw(t, "intensity")}}
		meter := rapid.IntRange(2, 7).Draw(t, "meter")
		for i, gap := range rapid.SliceOfN(rapid.Float64Range(0.2, 1.3), 2, 200).Draw(t, "gaps") {
			s.Seconds += gap
			if s.Beats = append(s.Beats, s.Seconds); i%meter == 1 {
				s.Downbeats = append(s.Downbeats, s.Seconds)
			}
		}
		l := Build(s, Hard, rapid.Int64().Draw(t, "seed"))
		for _, list := range [][]Spawn{l.Enemies, l.Bonuses} {
			for i, spawn := range list {
				beat := l.Song.BeatAt(spawn.Time)
				if beat != math.Round(beat) || l.Song.TimeOf(beat) != spawn.Time || spawn.Time > s.Seconds || i > 0 && spawn.Time < list[i-1].Time {
					t.Fatalf("%+v is at beat %g", spawn, beat)
				}
			}
		}
	})
}
