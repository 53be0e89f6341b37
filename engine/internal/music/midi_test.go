package music

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func chunk(kind, body string) string {
	return kind + string(binary.BigEndian.AppendUint32(nil, uint32(len(body)))) + body
}

// midiFile has 4 pulses to the quarter note.
func midiFile(tracks ...string) string {
	file := chunk("MThd", "\x00\x01\x00"+string(rune(len(tracks)))+"\x00\x04")
	for _, track := range tracks {
		file += chunk("MTrk", track)
	}
	return file
}

const twoNotes = "\x00\xff\x03\x04lead\x00\x90\x3c\x7f\x04\x80\x3c\x00\x00\x90\x3e\x40\x04\x3e\x00\x00\xff\x2f\x00"

func TestMIDIAsSequencersWriteIt(t *testing.T) {
	plain := midiFile(twoNotes)
	for name, c := range map[string]struct{ file, want string }{
		"plain":                  {plain, "60:0+1 62:1+1"},
		"RIFF wrapper":           {"RIFF\x00\x00\x00\x00RMIDdata\x00\x00\x00\x00" + plain, "60:0+1 62:1+1"},
		"foreign chunk":          {plain[:14] + chunk("XFIH", "abc") + plain[14:] + "\x00\x00", "60:0+1 62:1+1"},
		"status across a meta":   {midiFile("\x00\x90\x3c\x7f\x00\xff\x01\x01x\x00\xf0\x01\xf7\x04\x3c\x00"), "60:0+1"},
		"start before the end":   {midiFile("\x00\x90\x3c\x7f\x04\x3c\x7f\x00\x3c\x00\x08\x3c\x00"), "60:0+1 60:1+2"},
		"never released":         {midiFile("\x00\xc0\x05\x00\x90\x3c\x7f\x00\x80\x40\x00\x08\xff\x2f\x00"), "60:0+2"},
		"no length":              {midiFile("\x00\x99\x24\x7f\x00\x24\x00"), "36:0+0.03125"},
		"pedal":                  {midiFile("\x00\xb0\x40\x7f\x00\x90\x3c\x7f\x04\x3c\x00\x08\xb0\x40\x00\x08\xff\x2f\x00"), "60:0+3"},
		"all notes off":          {midiFile("\x00\x90\x3c\x7f\x04\xb0\x7b\x00\x08\xff\x2f\x00"), "60:0+1"},
		"timed in film's frames": {chunk("MThd", "\x00\x00\x00\x01\xe7\x04") + chunk("MTrk", "\x32\x90\x3c\x7f\x64\x3c\x00"), "60:1+2"},
	} {
		m, err := ParseMIDI([]byte(c.file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := spell(m.Select(0, 0, 0, endless, 0)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestMIDISelection(t *testing.T) {
	m, _ := ParseMIDI([]byte(midiFile("\x00\xff\x51\x03\x09\x27\xc0", twoNotes, "\x02\x99\x24\x7f\x01\x24\x00")))
	got := fmt.Sprint(m.Tempo, m.Tracks[1].Name, spell(m.Select(2, 0, Quarter, Whole, Quarter)), "|", spell(m.Select(0, 10, 0, Whole, 0)))
	if got != "100lead62:0+1|36:0.5+0.25" || !m.Tracks[2].Notes[0].Drum {
		t.Error(got)
	}
}

func TestDamagedMIDINamesThePlace(t *testing.T) {
	for file, want := range map[string]string{
		"RIFF....WAVE":                            "not a MIDI file",
		"MThd\x00\x00":                            "header is cut short",
		midiFile(twoNotes, twoNotes)[:60]:         "cut short in track 2 of 2",
		midiFile("\x00\x3c\x7f"):                  "track 1, at byte 24: an event has no status",
		midiFile("", "\x00\x90\x3c"):              "track 2, at byte 32: it ends in the middle of an event",
		midiFile("\xff\xff\xff\xff\x00"):          "more than four bytes",
		midiFile("\xff\xff\xff\x7f\x90\x3c\x01"):  "longer than the limit",
		chunk("MThd", "\x00\x02\x00\x00\x00\x04"): "format 2",
		chunk("MThd", "\x00\x01\x00\x00\x00\x00"): "no length",
	} {
		if _, err := ParseMIDI([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func TestMIDIAgreesWithMidicsv(t *testing.T) {
	files, _ := filepath.Glob("/usr/share/games/openttd/baseset/openmsx/*.mid")
	if _, err := exec.LookPath("midicsv"); err != nil || len(files) == 0 {
		t.Skip("needs midicsv and openttd-openmsx")
	}
	total := 0
	for _, name := range files {
		data, _ := os.ReadFile(name)
		m, err := ParseMIDI(data)
		listing, listErr := exec.Command("midicsv", name).Output()
		if err != nil || listErr != nil {
			t.Fatalf("%s: %v, midicsv: %v", name, err, listErr)
		}
		perQuarter, seen := 0, make([]int, len(m.Tracks))
		for line := range strings.Lines(string(listing)) {
			fields := strings.Split(strings.TrimSpace(line), ", ")
			field := func(i int) int { n, _ := strconv.Atoi(fields[i]); return n }
			if len(fields) == 6 && fields[2] == "Header" {
				perQuarter = field(5)
			}
			if len(fields) != 6 || fields[2] != "Note_on_c" || field(5) == 0 {
				continue
			}
			track := field(0) - 1
			if seen[track]++; seen[track] > len(m.Tracks[track].Notes) {
				continue
			}
			n := m.Tracks[track].Notes[seen[track]-1]
			if pulse := float64(n.Start) / float64(Quarter) * float64(perQuarter); math.Abs(pulse-float64(field(1))) > 1e-3 ||
				n.Channel != field(3)+1 || int(n.Key) != field(4) || int(n.Velocity*127+0.5) != field(5) {
				t.Fatalf("%s: %+v, want %s", name, n, line)
			}
		}
		for track, count := range seen {
			if total += count; count != len(m.Tracks[track].Notes) {
				t.Errorf("%s: track %d has %d notes, want %d", name, track+1, len(m.Tracks[track].Notes), count)
			}
		}
	}
	if t.Logf("%d notes in %d files", total, len(files)); total == 0 {
		t.Error("midicsv listed no notes")
	}
}

func FuzzMIDI(f *testing.F) {
	f.Add([]byte(midiFile("\x00\xff\x51\x03\x09\x27\xc0\x00\xb0\x40\x7f", twoNotes)))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := ParseMIDI(file)
		if err != nil {
			return
		}
		for _, n := range m.Select(0, 0, -endless, endless, 0) {
			if n.Start < 0 || n.Length <= 0 || n.Key > 127 || n.Velocity <= 0 || n.Velocity > 1 {
				t.Fatalf("%+v", n)
			}
		}
	})
}
