//go:build installed

package main

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestChecksumsMatch(t *testing.T) {
	shell(t, filepath.Join(checkout, "dist"), "sha256sum -c SHA256SUMS")
}

func TestEachArchiveIsWhole(t *testing.T) {
	for _, archive := range archives(t) {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			top := unpack(t, archive)
			for _, name := range []string{"LICENSE", "sdk/c/burble.h", "sdk/lua/burble.lua", "sdk/csharp/Burble.cs", "proto/burble/v1/burble.proto"} {
				contentsOf(t, top, name)
			}
			notices := contentsOf(t, top, licencesName)
			if !strings.Contains(notices, contentsOf(t, checkout, pageLicences)) {
				t.Error("the licences of the Studio's page are missing")
			}
			for _, program := range programs {
				checkProgram(t, top, filepath.Base(program), notices)
			}
			checkLinks(t, top)
		})
	}
}

// checkProgram asks the binary itself what it is for, and what was linked into it.
func checkProgram(t *testing.T, top, name, notices string) {
	if strings.Contains(filepath.Base(top), "-windows-") {
		name += ".exe"
	}
	info, err := buildinfo.ReadFile(filepath.Join(top, "bin", name))
	must(t, err)
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if platform := settings["GOOS"] + "-" + settings["GOARCH"]; !strings.HasSuffix(top, platform) || settings["CGO_ENABLED"] != "0" {
		t.Errorf("%s was built with %v", name, settings)
	}
	works := []string{"Go " + info.GoVersion}
	for _, module := range info.Deps {
		works = append(works, module.Path+" "+module.Version)
	}
	for _, work := range works {
		if !strings.Contains(notices, "\n"+work+"\n\n--- ") {
			t.Errorf("%s has %s in it, whose licence is missing", name, work)
		}
	}
}

var relativeLink = regexp.MustCompile(`(?:\]\(|src=")([\w./-]+)[)#"]`)

func checkLinks(t *testing.T, top string) {
	pages, err := filepath.Glob(filepath.Join(top, "docs", "*.md"))
	must(t, err)
	for _, page := range append(pages, filepath.Join(top, "README.md")) {
		for _, link := range relativeLink.FindAllStringSubmatch(contentsOf(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not in the archive", filepath.Base(page), link[1])
			}
		}
	}
}
