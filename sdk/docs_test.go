package sdk_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheQuickStartCompiles(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/sdk-go.md")
	must(t, err)
	_, source, _ := strings.Cut(string(page), "```go\n")
	source, _, _ = strings.Cut(source, "```")
	file := filepath.Join(t.TempDir(), "main.go")
	must(t, os.WriteFile(file, []byte(source), 0o666))
	if said, err := exec.Command("go", "vet", file).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}
