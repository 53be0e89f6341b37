package studio

import (
	"bytes"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"burble/engine"
	"burble/engine/analysis"
)

const mixer = `bus voice
bus music { duck under voice by -12dB attack 10ms }
snapshot hush { music.gain = -6dB }
event hum { bus music; out = sine(1kHz) * 0.5 }
event talk { bus voice; out = sine(1kHz) * 0.1 }
`

type mixSeen struct {
	Buses []struct {
		Name       string
		Peak       [2]float64
		Params     map[string]float64
		Gain, Duck float64
		Silenced   bool
	}
	Snapshots map[string]float64
}

func near(got, want float64) bool { return math.Abs(got-want) <= 0.02*math.Abs(want) }

func TestTheMixerIsShownAndWrittenBack(t *testing.T) {
	t.Parallel()
	s := start(t, project(t, map[string]string{"mix.burble": mixer}))
	c := connect(t, s)
	call[object](c, "watch", object{"mix": true})
	c.send("start a hum", "start b talk", "set bus.music gain=0.5")
	await(c, "mix", func(m mixSeen) bool {
		music := m.Buses[1]
		return music.Name == "music" && music.Params["gain"] == 0.5 && near(music.Duck, 0.251) && near(music.Peak[0], centred(0.5*0.5*0.251))
	})

	other := connect(t, s)
	call[object](other, "monitor", object{"soloed": []string{"music"}})
	awaitPeak(t, s, centred(0.5*0.5*0.251))
	await(c, "mix", func(m mixSeen) bool { return m.Buses[0].Silenced && !m.Buses[1].Silenced })
	other.socket.CloseNow()
	awaitPeak(t, s, centred(0.1+0.5*0.5*0.251))

	c.send("set snapshot.hush intensity=1")
	await(c, "mix", func(m mixSeen) bool { return m.Snapshots["hush"] == 1 })

	draft := "// unsaved\n" + mixer
	call[draftAnswer](c, "draft", object{"path": "mix.burble", "text": draft})
	edit := call[struct {
		span
		Insert string
	}](c, "writeBack", object{"bus": "voice", "param": "gain", "value": 0.1})
	if got := draft[:edit.From] + edit.Insert + draft[edit.To:]; got != strings.Replace(draft, "bus voice\n", "bus voice { on start { gain = -20dB } }\n", 1) {
		t.Errorf("the patch became %s", got)
	}
}

func TestTheScopeGraphAndProbeShowTheTone(t *testing.T) {
	t.Parallel()
	c := connect(t, start(t, project(t, map[string]string{"a.burble": tone})))
	c.send("start a tone")
	await(c, "notifications", func(list []struct{ Type, ID string }) bool { return list[0].Type == "started" && list[0].ID == "a" })
	call[object](c, "watch", object{"scope": "master"})
	await(c, "scope", func(s struct {
		Left        []byte
		Spectrogram spectrogram
	}) bool {
		if s.Spectrogram.Columns == 0 {
			return false
		}
		hertz, decibels := s.Spectrogram.strongestHertz(0)
		return math.Abs(hertz-1000) < 40 && math.Abs(decibels+9) < 1.5 && near(float64(slices.Max(unpack(t, s.Left))), centred(0.5))
	})

	graph := call[struct{ Nodes []nodeNews }](c, "graph", object{"event": "tone"}).Nodes
	product := graph[*graph[0].Inputs[0].Node]
	if product.Span.in(tone) != "*" {
		t.Errorf("out comes from %+v", product)
	}
	got := call[struct {
		Samples []byte
		Max     float64
	}](c, "probe", object{"event": "tone", "node": product.ID, "seconds": 0.01, "params": object{"level": 0.2}})
	if len(got.Samples) != 4*rate/100 || !near(got.Max, 0.2) {
		t.Errorf("the probe has %d bytes, up to %v", len(got.Samples), got.Max)
	}
}

func TestMusicIsFollowed(t *testing.T) {
	t.Parallel()
	c := connect(t, start(t, project(t, map[string]string{"a.burble": `event m {
  tempo 30
  track lead plays chip_lead gain 0.5
  section calm 100bars { lead: notes("C4", loop: true) }
}`})))
	call[object](c, "watch", object{"music": true})
	c.send("start m m", "at end cue over")
	await(c, "music", func(m struct {
		Pieces []struct {
			Client, Section string
			Tempo           float64
			Waiting         []engine.Wait
			Tracks          []engine.TrackStatus
		}
	}) bool {
		if len(m.Pieces) == 0 {
			return false
		}
		p := m.Pieces[0]
		return p.Client == "Studio" && p.Section == "calm" && p.Tempo == 30 && len(p.Waiting) == 1 && p.Tracks[0].Level > 0 && p.Tracks[0].Gain == 0.5
	})
}

func TestRefusalsWaitForThePageToLook(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	c := connect(t, s)
	refuse := func(event string) {
		s.Daemon.Host.Shared().Apply(engine.Now, engine.Message{Verb: engine.Start, ID: "a", Event: event})
	}
	type logSeen struct {
		Entries []logEntry
		Skipped int
	}
	for range mostOfAKind + 2 {
		refuse("early")
	}
	refuse("last")
	call[object](c, "watch", object{"debug": true})
	if log := await(c, "log", anything[logSeen]); len(log.Entries) != mostOfAKind || log.Skipped != 3 || log.Entries[mostOfAKind-1].Message != "start a last" {
		t.Errorf("the first log has %+v, with %d skipped", log.Entries, log.Skipped)
	}

	call[object](c, "watch", object{"mix": true})
	await(c, "mix", anything[object])
	refuse("meanwhile")
	call[object](c, "watch", object{"debug": true})
	if log := await(c, "log", anything[logSeen]); len(log.Entries) != 1 || log.Entries[0].Message != "start a meanwhile" {
		t.Errorf("the second log has %+v", log.Entries)
	}
}

func TestAGameIsDebugged(t *testing.T) {
	t.Parallel()
	s := start(t, project(t, map[string]string{"a.burble": strings.Replace(tone, "  out", "  distance 1..10\n  out", 1)}))
	c := connect(t, s)
	call[object](c, "watch", object{"debug": true})
	await(c, "debug", anything[object])

	game, err := s.Daemon.Host.Open("<b>game</b>")
	if err != nil {
		t.Fatal(err)
	}
	var messages []engine.Message
	for _, line := range slices.Concat(slices.Repeat([]string{"move listener 0 1"}, 3*mostOfAKind), []string{`start "f\"är" tone x=-50.125 level=0.25`, "start near tone", "start oops tome"}) {
		message, _ := engine.ParseMessage(line)
		messages = append(messages, message)
	}
	game.Apply(engine.Now, messages...)

	log := await(c, "log", anything[struct {
		Entries []logEntry
		Skipped int
	}])
	if last := log.Entries[len(log.Entries)-1]; last.Client != game.Name || last.Message != "start oops tome" || !strings.Contains(last.Refusal, "tone") ||
		len(log.Entries) != mostOfAKind+3 || log.Skipped != 2*mostOfAKind {
		t.Errorf("the log ends in %+v, of %d, with %d skipped", last, len(log.Entries), log.Skipped)
	}
	type debugSeen struct {
		Clients []struct {
			Name      string
			Instances int
		}
		Instances []struct {
			ID, Silent string
			Position   [3]float64
			Params     map[string]float64
		}
		Listener [3]float64
		Load     []engine.EventLoad
	}
	debug := await(c, "debug", func(d debugSeen) bool { return len(d.Instances) == 2 && d.Load[0].Share > 0 && d.Listener[1] == 1 })
	if far := debug.Instances[0]; far.ID != `f"är` || far.Silent != "too far" || far.Position[0] != -50.125 || far.Params["level"] != 0.25 {
		t.Errorf("the far one is %+v", far)
	}
	if theirs := debug.Clients[2]; theirs.Name != game.Name || theirs.Instances != 2 || debug.Load[0].Event != "tone" {
		t.Errorf("the game is %+v, with %+v", theirs, debug.Load)
	}
	await(c, "status", func(s struct{ Refused, Instances int }) bool { return s.Refused == 1 && s.Instances == 2 })
}

// pips writes six seconds in which a 3 kHz pip comes twice a second, from 0.25 s.
func pips(t *testing.T) []byte {
	path, sound := filepath.Join(t.TempDir(), "pips.wav"), make([]float32, 2*6*rate)
	for i := range sound {
		if since := math.Mod(float64(i/2)/rate+0.25, 0.5); since < 0.1 {
			sound[i] = float32(0.5 * math.Sin(2*math.Pi*3000*since) * math.Pow(math.Cos(math.Pi/2*since/0.1), 2))
		}
	}
	w, err := engine.CreateWAV(path, rate)
	if err != nil || w.Write(sound) != nil || w.Close() != nil {
		t.Fatal("cannot write the song", err)
	}
	data, _ := os.ReadFile(path)
	return data
}

func TestADroppedSongIsDrawnAndTuned(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	c := connect(t, s)
	response, err := http.Post(s.address("/song"), "audio/wav", bytes.NewReader(pips(t)))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var body bytes.Buffer
	body.ReadFrom(response.Body)
	id := decode[struct{ Song string }](t, body.Bytes()).Song

	song := call[analysis.Song](c, "analyze", object{"song": id, "bands": []analysis.Band{{Name: "pip", Low: 2000, High: 4000}}})
	if onsets := song.Bands[0].Onsets; song.Seconds != 6 || len(onsets) != 12 || math.Abs(onsets[1]-0.75) > 0.02 {
		t.Errorf("%v seconds have the onsets %v", song.Seconds, onsets)
	}
	c.wantError("analyze", object{"song": id, "bands": []analysis.Band{{Name: "pip", Low: 4000, High: 2000}}}, "pip")
	c.send("start m song name=studio")
	await(c, "notifications", func(list []struct{ Type string }) bool { return slices.Contains(list, struct{ Type string }{"beat"}) })

	picture := call[struct {
		Wave        struct{ Max []byte }
		Spectrogram spectrogram
	}](c, "picture", object{"song": id, "from": 0.5, "to": 1, "columns": 10})
	if hertz, _ := picture.Spectrogram.strongestHertz(5); math.Abs(hertz-3000) > 100 {
		t.Errorf("the pip is at %v Hz", hertz)
	}
	if wave := unpack(t, picture.Wave.Max); wave[4] != 0 || !near(float64(wave[5]), 0.5) {
		t.Errorf("the wave is %v", wave)
	}
	c.wantError("picture", object{"song": id, "from": 0, "to": 1, "columns": 1 << 30}, "columns")
}
