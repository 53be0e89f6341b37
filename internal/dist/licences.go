package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	licencesName = "THIRD-PARTY-LICENSES.txt"
	pageLicences = "cmd/internal/studio/web/dist/licenses.txt"
)

var licenceName = regexp.MustCompile(`(?i)^(third_party_)?(licen[cs]es?|copying|notice|patents)(-.*|\.txt|\.md)?$`)

// licences gathers the terms of all that is linked into the programs or bundled in them, for the
// platform that env names.
func licences(env []string) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	linked, err := output(env, "go", append([]string{"list", "-deps", "-f", format}, programs...)...)
	if err != nil {
		return nil, err
	}
	toolchain, err := output(nil, "go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(toolchain, "\n")
	linked += "\nGo " + version + "\t" + root + "\t" + root

	terms := map[string][]string{"The Studio's web page": {pageLicences}}
	for line := range strings.SplitSeq(linked, "\n") {
		fields := strings.Split(line, "\t")
		found, err := licenceFiles(fields[1], fields[2])
		if err != nil {
			return nil, err
		}
		terms[fields[0]] = append(terms[fields[0]], found...)
	}

	text := []byte("Burble's programs contain the works below. Burble's own licence is in LICENSE.\n")
	for _, work := range slices.Sorted(maps.Keys(terms)) {
		text = fmt.Appendf(text, "\n%s\n%s\n", strings.Repeat("=", 80), work)
		for _, path := range slices.Compact(slices.Sorted(slices.Values(terms[work]))) {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n--- %s ---\n\n%s", filepath.Base(path), data)
		}
	}
	return text, nil
}

// licenceFiles finds those that cover a package: in its folder, and in each above it in its module.
func licenceFiles(module, folder string) (paths []string, err error) {
	for ; strings.HasPrefix(folder, module); folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			switch path := filepath.Join(folder, entry.Name()); {
			case !licenceName.MatchString(entry.Name()):
			case entry.IsDir():
				inside, err := os.ReadDir(path)
				if err != nil {
					return nil, err
				}
				for _, entry := range inside {
					paths = append(paths, filepath.Join(path, entry.Name()))
				}
			default:
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no licence file", module)
	}
	return paths, nil
}
