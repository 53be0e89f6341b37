package output_test

import (
	"errors"
	"path/filepath"
	"syscall"
	"testing"

	"burble/engine/output"
)

func TestFullDiskIsReportedOnceAndRenderingGoesOn(t *testing.T) {
	if !alone(t) {
		return
	}
	// To the writer, a limit on the size of files is a disk that fills up.
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 20000, Max: 20000}); err != nil {
		t.Fatal(err)
	}
	var sound tone
	told := newNews()
	stream := open(t, output.Config{Name: filepath.Join(t.TempDir(), "take.wav"), Notify: told.notify}, sound.render)
	told.expect(t, output.WriteFailed)
	sound.goesOn(t)
	if err := stream.Close(); !errors.Is(err, syscall.EFBIG) || len(told) > 0 {
		t.Errorf("Close gave %v, after %d more reports", err, len(told))
	}
}
