package engine_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/internal/measure"
)

func tagged(all []engine.Notification, tag string) []engine.Notification {
	return slices.DeleteFunc(slices.Clone(all), func(n engine.Notification) bool { return n.Subscription != tag })
}

// believed returns the frames that a client expects in the end, once it has obeyed each withdrawal.
func believed(all []engine.Notification, tag string) (frames []int64) {
	for _, n := range tagged(all, tag) {
		if n.Withdrawn {
			frames = slices.DeleteFunc(frames, func(frame int64) bool { return frame >= n.Due })
		} else {
			frames = append(frames, n.Due)
		}
	}
	return frames
}

func TestSubscriptionsToASong(t *testing.T) {
	t.Parallel()
	all := songJob(radio, `0 subscribe all m beats; 0 subscribe third m beats 3 ahead 0.25; 0 subscribe odd m beats odd; 0 subscribe even m beats even
		0 subscribe onsets m onsets; 0 subscribe kicks m onsets low above 0.5 ahead 2s; 0 subscribe parts m segments
		0 subscribe curves m features every 0.5; 0 subscribe gone m beats; 0 unsubscribe gone; 0 start m radio`, songSeconds+1).Render(t).Notifications
	song, want := songFound(), map[string][]int64{"gone": nil}
	add := func(tag string, wanted bool, seconds float64) {
		if wanted {
			want[tag] = append(want[tag], frameAt(seconds))
		}
	}
	for i, beat := range song.Beats {
		add("all", true, beat)
		add("third", i%4 == 2, beat)
		add("odd", i%2 == 0, beat)
		add("even", i%2 == 1, beat)
	}
	for _, onset := range song.Onsets {
		add("onsets", true, onset)
	}
	for i, onset := range song.Bands[0].Onsets {
		add("kicks", song.Bands[0].Strengths[i] >= 0.5, onset)
	}
	for _, segment := range song.Segments {
		add("parts", true, segment.Start)
	}
	for i := range 2 * songSeconds {
		add("curves", true, float64(i)/2)
	}
	if len(want) != 9 {
		t.Fatalf("the song gives only %v", want)
	}
	for tag, frames := range want {
		if got := believed(all, tag); !slices.Equal(got, frames) {
			t.Errorf("%s came on %v, want %v", tag, got, frames)
		}
		ahead := map[string]int64{"third": 12000, "kicks": 96000}[tag]
		for _, n := range tagged(all, tag) {
			if n.Frame != max(0, n.Due-ahead) || n.Forecast != (ahead > 0) || n.ID != "m" {
				t.Fatalf("%s gave %+v", tag, n)
			}
		}
	}
	f, kick, part := tagged(all, "curves")[9].Features, tagged(all, "kicks")[0].Onset, tagged(all, "parts")[0].Segment
	if f.SongSeconds != 4.5 || f.Intensity != song.At(4.5).Intensity || f.Bands[2] != song.Bands[2].EnergyAt(4.5) ||
		kick.Band != "low" || kick.Strength < 0.5 || part.Segment != song.Segments[0] {
		t.Errorf("got %+v, %+v and %+v", f, kick, part)
	}
}

func TestForecastsComeTrueOrAreWithdrawn(t *testing.T) {
	t.Parallel()
	const patch = radio + `
		event wrapper { on start { play radio() } }
		event band { param speed = 120 smooth 1s; tempo speed; section a 2bars {}; section b 1bar { meter 3/4; tempo 200 }; on go { goto b at beat } }`
	for name, c := range map[string]struct{ score, topics string }{
		"song":  {"0 start m radio; 2 pause m; 3 resume m; 4 set m bar=6; 6 stop m; 6.5 start m radio; 8 stop m now", "beats,onsets,segments,features"},
		"child": {"0 start m wrapper; 3 stop m", "beats,onsets"},
		"piece": {"0 start m band; 1.1 set m speed=170; 4.1 send m go; 6 pause m; 6.3 resume m; 8 stop m", "beats,beats 2"},
	} {
		var score string
		topics := strings.Split(c.topics, ",")
		for i, topic := range topics {
			score += fmt.Sprintf("0 subscribe now%d m %s; 0 subscribe early%[1]d m %[2]s ahead 1.5;", i, topic)
		}
		sound := songJob(patch, score+c.score, 9).Render(t)
		for i, topic := range topics {
			now, early := believed(sound.Notifications, fmt.Sprint("now", i)), believed(sound.Notifications, fmt.Sprint("early", i))
			if len(now) < 3 || !slices.Equal(now, early) {
				t.Errorf("%s of a %s came on %v, but were foretold for %v", topic, name, now, early)
			}
		}
		if played := believed(sound.Of(engine.Beat), ""); !slices.Equal(played, believed(sound.Notifications, "now0")) {
			t.Errorf("a %s played beats on %v, and told of %v", name, played, believed(sound.Notifications, "now0"))
		}
	}
}

const mixer = `bus sfx
	event tone { bus sfx; wave = sine(1kHz) * 0.5; out = [wave, wave] }
	event kick { bus sfx; oneshot; out = sine(70Hz) * decay(start, 150ms) * 0.5 }
	event hat { bus sfx; oneshot; out = noise().highpass(8kHz) * decay(start, 50ms) * 0.3 }
	event aside { out = noise() * 0.1 }`

func TestLevelsOfABus(t *testing.T) {
	t.Parallel()
	all := songJob(mixer, `0.1 subscribe l bus.sfx levels every 0.1; 0 start a tone; 0 start b aside; 0.32 set bus.sfx gain=0.5
		0.52 pause bus.sfx; 0.75 unsubscribe l`, 1).Render(t).Of(engine.Levels)
	if len(all) != 6 {
		t.Fatalf("got %d readings", len(all))
	}
	for i, want := range []float64{-9.03, -9.03, -15.05, -15.05, -120, -120} {
		n := all[i]
		measure.Near(t, "time", float64(n.Frame)/songRate, 0.2+0.1*float64(i), 0.005)
		measure.Near(t, "level", float64(n.Levels.Level), want, 0.1)
		measure.Near(t, "mid band", float64(n.Levels.Bands[1]), want, 0.1)
	}
	first := all[0].Levels
	measure.Near(t, "centroid", float64(first.Centroid), 1000, 20)
	measure.Near(t, "peak", float64(first.Peak), -6.02, 0.1)
	if slices.Max(first.Spectrum[:]) != first.Spectrum[16] || all[0].ID != "bus.sfx" {
		t.Errorf("%s has the spectrum %v", all[0].ID, first.Spectrum)
	}
}

func TestOnsetsOfABusAreToldWithin30ms(t *testing.T) {
	t.Parallel()
	hits := map[string][]float64{"kicks": {0.2, 0.9013, 1.5}, "hats": {0.55, 1.2007}}
	e := songJob(mixer, `0 subscribe kicks bus.sfx onsets 40..120Hz above 0.3; 0 subscribe hats bus.master onsets high above 0.3
		0.2 play kick; 0.55 play hat; 0.9013 play kick; 1.2007 play hat; 1.5 play kick`, 0).Start(t)
	told := map[string][]float64{}
	for block := make([]float32, 2*engine.BlockFrames); e.Frame() < 2*songRate; {
		e.Render(block)
		for _, n := range e.Shared().Notifications(nil) {
			if n.Type != engine.Onset {
				continue
			}
			now := float64(e.Frame()) / songRate
			hit := slices.MinFunc(hits[n.Subscription], func(a, b float64) int { return int(1000 * (math.Abs(a-now) - math.Abs(b-now))) })
			if math.Abs(now-hit) < 0.1 { // a kick's click is in the high band too
				told[n.Subscription] = append(told[n.Subscription], hit)
				measure.Within(t, "delay", now-hit, 0, 0.03)
				measure.Near(t, "stated time", float64(n.Frame)/songRate, hit, 0.015)
			}
		}
	}
	if !reflect.DeepEqual(told, hits) {
		t.Errorf("told of %v, want %v", told, hits)
	}
}

func TestSubscribingChangesNoSound(t *testing.T) {
	t.Parallel()
	render := func(score string, pieces int) (sound []float64, told []engine.Notification) {
		e := songJob(radio+"\n"+mixer, score+"; 0.01 start m radio; 0.3 at beat play hat", 0).Start(t)
		for range pieces {
			sound = append(sound, listen(e, 2/float64(pieces)).Samples...)
		}
		return sound, e.Shared().Notifications(nil)
	}
	const score = "0 subscribe a bus.master levels; 0 subscribe b m features every 0.007; 0 subscribe c m beats ahead 0.1; 0 subscribe d bus.sfx onsets"
	plain, _ := render("", 1)
	whole, toldWhole := render(score, 1)
	_, toldInPieces := render(score, 25)
	if !slices.Equal(plain, whole) || !reflect.DeepEqual(toldWhole, toldInPieces) {
		t.Errorf("the sound is the same: %v; %d and %d notifications", slices.Equal(plain, whole), len(toldWhole), len(toldInPieces))
	}
}

func TestSubscriptionsReadBackAndAreChecked(t *testing.T) {
	t.Parallel()
	e := running(t, mixer, engine.Options{Offline: true})
	try := func(line string) error {
		m, err := engine.ParseMessage(line)
		if err != nil {
			return err
		}
		if err = errors.Join(e.Shared().Apply(engine.Now, m)...); err == nil && m.String() != line {
			t.Errorf("%s reads back as %s", line, m)
		}
		return err
	}
	for line, want := range map[string]string{
		"subscribe t m beats 3 ahead 0.5": "", "subscribe t m beats even": "", "subscribe t m onsets above above 0.5": "", "unsubscribe t": "",
		"subscribe t m":                        "incomplete",
		"subscribe t m beet":                   "beats",
		"subscribe t m beats 0":                "from 1 to 64",
		"subscribe t m beats ahead":            "ahead has no value",
		"subscribe t m beats ahead 11":         "from 0 to 10",
		"subscribe t m beats every 1":          "features and levels",
		"subscribe t m features every 1Hz":     "a time",
		"subscribe t m features every 1ms":     "from 0.004",
		"subscribe t m onsets above 2":         "from 0 to 1",
		"subscribe t m levels":                 "only a bus",
		"subscribe t global beats":             "an instance or a bus",
		"subscribe t bus.sfx beats":            "no beats",
		"subscribe t bus.sfz levels":           "sfx",
		"subscribe t bus.sfx onsets kick":      "no band",
		"subscribe t bus.sfx onsets 90..40Hz":  "90",
		"subscribe t bus.sfx levels ahead 0.1": "cannot be told ahead",
		"at bar subscribe t m beats":           "cannot wait",
	} {
		if err := try(line); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	tell(t, e.Shared(), engine.Now, "unsubscribe t")
	for i := range 33 {
		if err := try(fmt.Sprint("subscribe ", i, " bus.sfx levels")); (err != nil) != (i == 32) {
			t.Errorf("subscription %d to a bus: %v", i, err)
		}
	}
	for i := 32; i < 257; i++ {
		tell(t, e.Shared(), engine.Now, fmt.Sprint("subscribe ", i, " m beats"))
	}
	if listen(e, 0.01); news(e.Shared()) != "error " {
		t.Error("the 257th subscription was not reported")
	}
	e.Shared().Close()
	if err := try("subscribe again bus.sfx levels"); err != nil {
		t.Error(err)
	}
}
