package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAPackageIsCoveredByTheLicencesAboveIt(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"LICENSE": {}, "bare/a.go": {},
		"m/License.txt": {}, "m/THIRD_PARTY_LICENSES/Sun": {}, "m/a/NOTICE.md": {}, "m/a/notice.go": {}, "m/unlinked/COPYING": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	in := func(name string) string { return filepath.Join(root, name) }
	got, err := licenceFiles(in("m"), in("m/a"))
	if want := []string{in("m/a/NOTICE.md"), in("m/License.txt"), in("m/THIRD_PARTY_LICENSES/Sun")}; !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	if got, err := licenceFiles(in("bare"), in("bare")); err == nil {
		t.Errorf("a module with no licence has %q", got)
	}
}
