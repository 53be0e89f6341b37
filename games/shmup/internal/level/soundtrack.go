package level

import "strings"

// The built-in soundtrack adapts its arrangement but keeps its form, so its level can be written down ahead.
// This chart mirrors shmup_soundtrack in the library, and a test holds the two together.
const (
	soundtrackTempo = 132
	soundtrackForm  = "intro verse chorus lull verse chorus lull showdown outro"
	soundtrackBeat  = 60.0 / soundtrackTempo
)

// IntroSeconds is the length of the soundtrack's intro, which loops under the menus.
const IntroSeconds = 16 * soundtrackBeat

var soundtrackSections = map[string]struct {
	bars      int
	intensity float32
	tune      string // the note on each beat; it repeats
}{
	"intro":    {4, 0.25, "AACE FFAC CCEG GGBD"},
	"verse":    {8, 0.55, "AACE FECA GGCE DDBG AACE FGAF EECE DBGB"},
	"chorus":   {8, 0.80, "AACA GGBG EEGB AAEE FFAC BBDB CBAG AAAA"},
	"lull":     {4, 0.18, "FEDA CBAE FEDF EEBE"},
	"showdown": {16, 0.95, "AACA FFAF DDFD EEBE"},
	"outro":    {4, 0.22, "FACF GBDG AAEE AAAA"},
}

// Soundtrack describes the built-in soundtrack as an analysis would.
func Soundtrack() Song {
	const steps = 8 // values of a curve to a beat
	s := Song{Key: "A minor", Tonic: 9}
	for name := range strings.FieldsSeq(soundtrackForm) {
		section := soundtrackSections[name]
		tune := strings.ReplaceAll(section.tune, " ", "")
		start := s.Seconds
		for beat := range section.bars * 4 {
			if beat%4 == 0 {
				s.Downbeats = append(s.Downbeats, s.Seconds)
			}
			s.Beats = append(s.Beats, s.Seconds)
			s.Onsets = append(s.Onsets, Onset{s.Seconds, [...]float64{1, 0.7, 0.9, 0.6}[beat%4]})
			s.Seconds = float64(len(s.Beats)) * soundtrackBeat
			note := strings.IndexByte("C.D.EF.G.A.B", tune[beat%len(tune)])
			for step := range steps {
				s.Intensity.add(section.intensity)
				for class := range s.Chroma {
					s.Chroma[class].add(0)
				}
				s.Chroma[note].Values[len(s.Intensity.Values)-1] = 1
				// Bass on the beat, snare on the backbeat, hats on the eighths.
				for band, since := range [...]int{step, (step + steps*(beat+1)) % (2 * steps), step % (steps / 2)} {
					s.Bands[band].add(25*section.intensity - 40 - float32(since)*[...]float32{2, 1, 4}[band])
				}
			}
		}
		s.Segments = append(s.Segments, Segment{start, s.Seconds, name, float64(section.intensity)})
	}

	const rate = steps / soundtrackBeat
	s.Intensity.Rate, s.Ahead.Rate = rate, rate
	for i := range s.Chroma {
		s.Chroma[i].Rate, s.Bands[i%3].Rate = rate, rate
	}
	for i, now := range s.Intensity.Values {
		t := float64(i) / rate
		s.Ahead.add(max(0, min(1, 0.5+now-float32(s.Intensity.Mean(t, t+10)))))
	}
	return s
}

func (c *Curve) add(value float32) { c.Values = append(c.Values, value) }
