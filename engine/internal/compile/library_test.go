package compile_test

import (
	"io/fs"
	"reflect"
	"testing"
	"testing/fstest"

	"burble/engine/internal/audiofile"
	"burble/engine/internal/check"
	"burble/engine/internal/compile"
	"burble/engine/internal/program"
	"burble/patches"
)

// unkeyed hides a library from the caches: its type cannot be a map's key.
type unkeyed struct {
	fs.FS
	_ []int
}

func TestTheLibraryIsTheSameFromItsCachesAsAnew(t *testing.T) {
	for name, c := range map[string]struct {
		patch string
		rate  int
	}{
		"plain":      {"event a { on start { play laser() } }", 48000},
		"other rate": {"event a {}", 44100},
		"units":      {"project { units_per_metre 32 }", 48000},
		"shadowed":   {"event bell {}\nevent laser {}\ndef sine(f) = f\nparam pitch = 1", 48000},
		"adapted":    {"bus sfx\nevent car from car { bus sfx }\nevent tune from shmup_soundtrack { limit 1 }", 48000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			with := func(library fs.FS) []*program.Event {
				checked, problems := check.Load(fstest.MapFS{"a.burble": {Data: []byte(c.patch)}}, "", library, "")
				if len(problems) > 0 {
					t.Fatal(problems)
				}
				store := audiofile.NewStore(c.rate, true)
				defer store.Close()
				project, problems := compile.Project(checked, c.rate, store)
				if len(problems) > 0 {
					t.Fatal(problems)
				}
				return project.Events
			}
			first, second, anew := with(patches.Library), with(patches.Library), with(unkeyed{FS: patches.Library})
			if len(second) != len(anew) {
				t.Fatalf("%d events, and anew %d", len(second), len(anew))
			}
			shared := 0
			for i, got := range second {
				if want := anew[i]; got.Index != i || got.Layout != want.Layout || !reflect.DeepEqual(got.Declaration, want.Declaration) {
					t.Errorf("%s differs from %s compiled anew", got.Name, want.Name)
				}
				if &got.Initial[0] == &first[i].Initial[0] {
					shared++
				}
			}
			if shared < len(second)*3/4 {
				t.Errorf("only %d of %d programs were reused", shared, len(second))
			}
		})
	}
}
