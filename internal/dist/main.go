// Dist builds the release archives: go run ./internal/dist [-o FOLDER] [-version V] [OS/ARCH ...].
// It runs at the root of a git checkout, and needs only Go and git.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	platforms = []string{"linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64", "darwin/amd64", "darwin/arm64"}
	programs  = []string{"./cmd/burble", "./games/shmup"}
)

// release is what the archives of all platforms share.
type release struct {
	version string
	date    time.Time // of every file, so that one commit always gives the same bytes
	sources []file
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	folder := flag.String("o", "dist", "the `folder` to write to")
	version := flag.String("version", "", "the version to stamp (default from git describe)")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = platforms
	}
	if err := run(*folder, *version, targets); err != nil {
		log.Fatal(err)
	}
}

func run(folder, version string, targets []string) error {
	for _, target := range targets {
		if !slices.Contains(platforms, target) {
			return fmt.Errorf("%q is not one of %s", target, strings.Join(platforms, ", "))
		}
	}
	r, err := newRelease(version)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, archive, err := r.build(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Printf("%s, %.1f MB\n", filepath.Join(folder, name), float64(len(archive))/1e6)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

func newRelease(version string) (r release, err error) {
	if r.version = version; version == "" {
		if r.version, err = output(nil, "git", "describe", "--tags", "--always", "--dirty"); err != nil {
			return r, err
		}
	}
	committed, err := output(nil, "git", "log", "-1", "--format=%ct")
	if err != nil {
		return r, err
	}
	seconds, err := strconv.ParseInt(committed, 10, 64)
	if err != nil {
		return r, err
	}
	r.date = time.Unix(seconds, 0).UTC()
	r.sources, err = sources()
	return r, err
}

// build returns the name and the bytes of one platform's archive.
func (r release) build(target string) (name string, archive []byte, err error) {
	system, processor, _ := strings.Cut(target, "/")
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor}
	files, err := binaries(env, r.version)
	if err != nil {
		return "", nil, err
	}
	notices, err := licences(env)
	if err != nil {
		return "", nil, err
	}
	files = slices.Concat(files, []file{{name: licencesName, data: notices}}, r.sources)

	top := fmt.Sprintf("burble-%s-%s-%s", r.version, system, processor)
	if system == "windows" {
		archive, err = zipped(top, files, r.date)
		return top + ".zip", archive, err
	}
	archive, err = tarred(top, files, r.date)
	return top + ".tar.gz", archive, err
}

// output runs a program with some more environment, and returns what it prints.
func output(env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(printed)), nil
}
