package daemon

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"burble/engine"
)

// recordPeriod is the most of a run that a kill takes from its recording.
const recordPeriod = 50 * time.Millisecond

// recording is the score that a daemon writes.
type recording struct {
	file     *os.File
	recorder *engine.Recorder
	stop     func() // nil until it has begun
}

// checkRecord keeps a slip of the shell from replacing a part of the project, or a later release's recording.
func (c *Config) checkRecord() error {
	if engine.IsPatch(c.Record) || engine.IsAsset(c.Record) {
		return fmt.Errorf("cannot record to %s: a recording is a score, so do not end its name in %s", c.Record, filepath.Ext(c.Record))
	}
	if header := firstLine(c.Record); strings.Contains(header, " recording format=") {
		if _, err := engine.LoadScore(c.Record, strings.NewReader(header)); err != nil {
			return fmt.Errorf("cannot record over %w", err)
		}
	}
	return nil
}

// firstLine is empty unless there is a regular file: reading a pipe would wait.
func firstLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Scan()
	return lines.Text()
}

// prepareRecording comes before the first block, and leaves an older file whole. It does nothing
// unless a recording was asked for. Its cleanup must run after the output's.
func (d *Daemon) prepareRecording(e *engine.Engine) (r *recording, err error) {
	if d.config.Record == "" {
		return nil, nil
	}
	r = &recording{}
	if r.file, err = os.OpenFile(d.config.Record, os.O_WRONLY|os.O_CREATE, 0o666); err != nil {
		return nil, fmt.Errorf("cannot record to %s: %w", d.config.Record, errors.Unwrap(err))
	}
	d.onClose(func() {
		if r.stop != nil {
			r.stop()
		}
		r.file.Close()
	})
	r.recorder, err = e.Record(r.file)
	return r, err
}

// beginRecording replaces the file, once nothing can keep the daemon from starting.
func (d *Daemon) beginRecording(r *recording) {
	if r == nil {
		return
	}
	_ = r.file.Truncate(0) // a pipe or a device has nothing to empty
	err := r.recorder.Flush()
	stopping, stopped := make(chan struct{}), make(chan struct{})
	r.stop = func() { close(stopping); <-stopped }
	go func() {
		defer close(stopped)
		tick := time.NewTicker(recordPeriod)
		defer tick.Stop()
		for last := false; err == nil && !last; {
			select {
			case <-tick.C:
				err = r.recorder.Flush()
			case <-stopping:
				err, last = cmp.Or(r.recorder.Close(), r.file.Close()), true
			}
		}
		if err != nil {
			d.log.Error("the recording ends here; the sound goes on", "file", d.config.Record, "cause", err)
		}
	}()
}
