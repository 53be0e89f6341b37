package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheTargetChangesOnlyOnCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	os.WriteFile(path, []byte("old"), 0o600)
	d, err := New(path)
	if err != nil {
		t.Fatal(err)
	}
	os.WriteFile(d.Name, []byte("half"), 0o666)
	d.Discard()
	data, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(dir); string(data) != "old" || len(entries) != 1 {
		t.Errorf("it holds %q, and the folder %v", data, entries)
	}
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "link")
	os.WriteFile(path, []byte("old"), 0o600)
	if err := os.Symlink(path, link); err != nil {
		t.Skip(err)
	}
	if err := Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if info, _ := os.Stat(path); string(data) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("it holds %q with mode %v", data, info.Mode())
	}
}

func TestErrorsNameTheTarget(t *testing.T) {
	dir := t.TempDir()
	locked := filepath.Join(dir, "locked")
	os.WriteFile(locked, nil, 0o400)
	for _, path := range []string{dir, locked, filepath.Join(dir, "missing", "a")} {
		if err := Write(path, nil); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") {
			t.Errorf("%s: %v", path, err)
		}
	}
}
