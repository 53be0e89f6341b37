package main

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"burble/internal/api"
)

func TestFlagsAPI(t *testing.T) {
	game := exec.Command(os.Args[0], "--help")
	game.Env = append(os.Environ(), asGame+"=1")
	usage, err := game.CombinedOutput()
	must(t, err)
	var lines []string
	for _, flag := range regexp.MustCompile(`(?m)^  -(\w+)( \w+)?$`).FindAllSubmatch(usage, -1) {
		lines = append(lines, "shmup --"+string(flag[1])+string(flag[2]))
	}
	api.Compare(t, "../../internal/api/shmup.txt", lines)
}
