package main

import (
	"os"
	"path/filepath"
	"strings"
)

// shipped are the git pathspecs of an archive's sources. They keep their places, so the manual's links
// hold, and the unpacked folder is a Go module with the SDK and the engine.
var shipped = []string{
	"README.md", "LICENSE", "go.mod", "go.sum", "docs", "sdk", "proto", "engine", "internal/access", "patches", "editors", "games/runner",
	":!*_test.go", ":!*/testdata/*", ":!engine/bench", ":!engine/analysis/internal/train", ":!engine/analysis/internal/compose", ":!*/gen/*",
}

// example is the one test that the manual links to.
const example = "engine/example_test.go"

// file is one member of an archive.
type file struct {
	name       string
	data       []byte
	executable bool
}

func sources() (files []file, err error) {
	listed, err := output(nil, "git", append([]string{"ls-files", "-z", "--"}, shipped...)...)
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(listed+example, "\x00") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, data, strings.HasSuffix(name, ".sh")})
	}
	return files, nil
}

// binaries builds the programs for the platform that env names.
func binaries(env []string, version string) (files []file, err error) {
	folder, err := os.MkdirTemp("", "burble-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	build := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.version=" + version, "-o", folder}
	if _, err := output(env, "go", append(build, programs...)...); err != nil {
		return nil, err
	}
	built, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, program := range built {
		data, err := os.ReadFile(filepath.Join(folder, program.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, file{"bin/" + program.Name(), data, true})
	}
	return files, nil
}
