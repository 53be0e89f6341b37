package testrig

import (
	"fmt"
	"runtime/debug"
	"slices"
	"testing"
)

// Caps returns the flags with which prlimit ends a process that takes more memory or CPU time.
// The race detector reserves terabytes and is many times slower, so under it only time is capped, and loosely.
func Caps(t testing.TB, megabytes, seconds int) []string {
	t.Helper()
	Need(t, "prlimit")
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return []string{fmt.Sprint("--cpu=", 20*seconds)}
	}
	return []string{fmt.Sprint("--cpu=", seconds), fmt.Sprint("--data=", int64(megabytes)<<20)}
}
