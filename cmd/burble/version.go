package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is stamped on a release, by -ldflags "-X main.version=v1.2.3".
var version string

// currentVersion falls back on what Go records: the module's version under `go install`, or in a
// checkout its tag or commit.
func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

func versionLine() string {
	return fmt.Sprintf("burble %s %s/%s %s", currentVersion(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

type versionCmd struct{}

func (versionCmd) Run(c console) error {
	_, err := fmt.Fprintln(c.out, versionLine())
	return err
}
