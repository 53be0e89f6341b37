package analysis_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"burble/engine/analysis"
)

// expectKept fails unless all that is in stored is also in now, which may have more fields.
func expectKept(t *testing.T, path string, stored, now any) {
	t.Helper()
	fields, isObject := stored.(map[string]any)
	items, isList := stored.([]any)
	nowFields, _ := now.(map[string]any)
	nowItems, _ := now.([]any)
	switch {
	case isObject:
		for name, value := range fields {
			expectKept(t, path+"."+name, value, nowFields[name])
		}
	case isList && len(items) == len(nowItems):
		for i, value := range items {
			expectKept(t, path+"[]", value, nowItems[i])
		}
	case !reflect.DeepEqual(stored, now):
		t.Fatalf("%s was %v, and is now %v", path, stored, now)
	}
}

// The file is what burble analyze wrote in the first release. It must never be changed or made anew.
func TestAnAnalysisOfVersion1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	var song analysis.Song
	if err := json.Unmarshal(text, &song); err != nil {
		t.Fatal(err)
	}
	again, err := json.Marshal(song)
	var stored, now any
	if err != nil || json.Unmarshal(text, &stored) != nil || json.Unmarshal(again, &now) != nil {
		t.Fatal("cannot compare:", err)
	}
	expectKept(t, "song", stored, now)
	expectNear(t, "the tempo at 2 s", song.At(2).BPM, song.BPM, 1)
	if bar, place := song.BarOf(int(song.BeatAt(song.Downbeats[1] + 0.01))); bar != 1 || place != 0 || song.Key != "A minor" {
		t.Errorf("the second downbeat is beat %d of bar %d, in %q", place, bar, song.Key)
	}
}

func TestAnAnalysisOfALaterVersionIsRefused(t *testing.T) {
	for _, text := range []string{`{"version": 99, "bpm": 120}`, `{"beats": {"times": [1]}, "version": 99}`} {
		song := analysis.Song{BPM: 90}
		err := json.Unmarshal([]byte(text), &song)
		if err == nil || !strings.Contains(err.Error(), "version 99") || !strings.Contains(err.Error(), "update Burble") || song.BPM != 90 {
			t.Errorf("%s gives %v, and a tempo of %g", text, err, song.BPM)
		}
	}
}
