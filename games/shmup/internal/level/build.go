package level

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	opening    = 2.0  // seconds with no arrivals, to find the ship
	closing    = 3.0  // and at the end, where nothing could be reached in time
	quietBelow = 0.33 // the drive under which a bar has bonuses and no enemies
	phraseBars = 4
	bossFight  = 20.0 // the seconds of music that the boss is matched to; a shorter song has no boss
)

// A bar is a run of beats, placed within its segment.
type bar struct {
	first, beats int
	start, end   float64
	part, place  int // its segment's part, and how many bars of that segment come before it
}

// Build makes a song's level. The same song, difficulty and seed give the same level.
func Build(analysed Song, difficulty Difficulty, seed int64) *Level {
	song := analysed.playable()
	l := &Level{Seconds: song.Seconds, Difficulty: difficulty, Seed: seed, Song: song, Enemies: []Spawn{}, Bonuses: []Spawn{}}
	bars := barsOf(song)
	themes := themesOf(song, bars, seed)
	boss := bossBar(song, bars)
	quietBars := 0
	for i, b := range bars {
		switch drive := song.drive(b); {
		case i == boss:
			l.add(&l.Enemies, b.first, Spawn{Kind: Boss})
		case drive < quietBelow:
			l.addTrail(b, quietBars)
			if b.start >= opening {
				quietBars++
			}
		default:
			l.addWaves(b, themes[b.part], drive)
		}
	}
	return l
}

// drive is how hard a bar should be. The look-ahead holds back before a climax, and spends more before a lull.
func (s *Song) drive(b bar) float64 {
	return s.Intensity.Mean(b.start, b.end) * (0.75 + 0.5*s.Ahead.Mean(b.start, b.end))
}

func barsOf(s *Song) (bars []bar) {
	segment, place := -1, 0
	for first := 0; first < len(s.Beats); {
		beats := 1
		for first+beats < len(s.Beats) && !s.IsDownbeat(first+beats) {
			beats++
		}
		b := bar{first: first, beats: beats, start: s.Beats[first], end: s.TimeOf(float64(first + beats))}
		if now := s.SegmentAt((b.start + b.end) / 2); now != segment {
			segment, place = now, 0
		}
		b.part, _ = s.Part(segment)
		b.place = place
		bars = append(bars, b)
		if s.IsDownbeat(first) { // A pickup is not counted.
			place++
		}
		first += beats
	}
	return bars
}

// bossBar finds the start of the wildest stretch of the song's later part, favouring the start of a segment.
func bossBar(s *Song, bars []bar) int {
	best, wildest := -1, 0.0
	for i, b := range bars {
		if s.Seconds < bossFight || b.start < s.Seconds*0.55 || b.start > s.Seconds-min(bossFight, s.Seconds*0.3) {
			continue
		}
		wildness := s.Intensity.Mean(b.start, b.start+bossFight) + s.Intensity.Mean(b.start, b.end)/2
		if b.place == 0 {
			wildness *= 1.15
		}
		if wildness > wildest {
			best, wildest = i, wildness
		}
	}
	return best
}

// addWaves puts waves on the beats that the bar's part stresses most.
func (l *Level) addWaves(b bar, t *theme, drive float64) {
	perSecond := (0.8 + 4.5*(drive-quietBelow)) * [...]float64{0.7, 1, 1.4}[l.Difficulty]
	ships := max(1, int(math.Round(perSecond*(b.end-b.start))))
	waves := min(b.beats, (ships+2)/3)

	beats := make([]int, b.beats)
	for i := range beats {
		beats[i] = i
	}
	slices.SortStableFunc(beats, func(i, j int) int { return cmp.Compare(t.stress[j], t.stress[i]) })
	for beat := range b.beats {
		order := slices.Index(beats, beat)
		if order >= waves {
			continue
		}
		size := min((ships+waves-1-order)/waves, len(t.formation))
		for rank, place := range t.formation[:size] {
			kind := Straight
			if rank == 0 {
				kind = t.leaders[b.place%phraseBars][min(order, 1)]
			}
			l.add(&l.Enemies, b.first+beat, Spawn{Kind: kind, Rank: rank, Across: place[0], Behind: place[1]})
		}
	}
}

// addTrail lays gems along the tune. The first quiet bar, and every third from there, opens with a power-up.
func (l *Level) addTrail(b bar, quietBars int) {
	for beat := range b.beats {
		kind := Gem
		if beat == 0 && quietBars%3 == 0 {
			kind = [...]Kind{Speed, Power, Shield, Power}[quietBars/3%4]
		}
		l.add(&l.Bonuses, b.first+beat, Spawn{Kind: kind})
	}
}

func (l *Level) add(list *[]Spawn, beat int, spawn Spawn) {
	spawn.Time, spawn.Lane = l.Song.Beats[beat], l.Song.Lane(beat)
	if spawn.Time >= opening && spawn.Time <= l.Seconds-closing {
		*list = append(*list, spawn)
	}
}

// A theme is what makes a part of the song recognisable each time that it comes.
type theme struct {
	formation [][2]int
	leaders   [phraseBars][2]Kind // for each bar of a phrase: of its main wave, and of the others
	stress    map[int]float64     // by the beat of the bar
}

// Each place is lanes across and places behind.
var formations = [][][2]int{
	{{0, 0}, {1, 1}, {-1, 1}, {2, 2}, {-2, 2}}, // arrow
	{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}},   // file
	{{0, 0}, {2, 0}, {-2, 0}, {4, 0}, {-4, 0}}, // wall
	{{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}},   // stair
}

// themesOf deals each part a formation and a star enemy, so that neighbouring parts never share them.
func themesOf(s *Song, bars []bar, seed int64) map[int]*theme {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	shapes, cast := random.Perm(len(formations)), []Kind{Follower, Rammer, Giant, Striker}
	random.Shuffle(len(cast), func(i, j int) { cast[i], cast[j] = cast[j], cast[i] })

	themes := map[int]*theme{}
	for _, b := range bars {
		t := themes[b.part]
		if t == nil {
			t = &theme{formation: formations[shapes[b.part%len(shapes)]], stress: map[int]float64{}}
			star := func(n int) Kind { return cast[(b.part+n)%len(cast)] }
			t.leaders = [phraseBars][2]Kind{{star(0), Straight}, {star(1), Follower}, {star(0), Straight}, {star(2 + random.IntN(2)), Rammer}}
			themes[b.part] = t
		}
		if !s.IsDownbeat(b.first) {
			continue
		}
		t.stress[0] += 0.25
		for beat := range b.beats {
			t.stress[beat] += s.accent(b.first + beat)
		}
	}
	return themes
}
