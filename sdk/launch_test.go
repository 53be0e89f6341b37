package sdk_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"burble/internal/testrig"
	"burble/sdk"
)

const crashVariable = "BURBLE_TEST_GAME"

// gameThatWillCrash is what the test binary does when it is run as a game, with burble on its PATH.
func gameThatWillCrash(wav string) {
	audio := sdk.Connect(sdk.Options{Launch: &sdk.Launch{Project: project, Flags: []string{"--output", wav}}})
	audio.Start("hum")
	for range time.Tick(10 * time.Millisecond) {
		for _, n := range audio.Update() {
			if n.Type != sdk.Connected {
				fmt.Println(n)
			}
		}
	}
}

func TestTheDaemonLeavesWhenTheGameIsKilled(t *testing.T) {
	t.Parallel()
	wav := filepath.Join(t.TempDir(), "out.wav")
	game := exec.Command(os.Args[0])
	game.Env = append(os.Environ(), crashVariable+"="+wav, "PATH="+filepath.Dir(program()))
	output, err := game.StdoutPipe()
	must(t, err)
	log, err := game.StderrPipe()
	must(t, err)
	must(t, game.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	equal(t, "the game's first line", line, "started hum\n")
	must(t, game.Process.Kill())

	left := make(chan struct{}, 1)
	go func() { io.Copy(io.Discard, log); left <- struct{}{} }() // the daemon holds the other end too
	testrig.Eventually(t, "the daemon to leave", func() bool { return len(left) > 0 })
	game.Wait()
	file, err := os.ReadFile(wav)
	must(t, err)
	equal(t, "the size in the file's header", int(binary.LittleEndian.Uint32(file[4:])), len(file)-8)
}

func TestALaunchThatFailsSaysWhy(t *testing.T) {
	t.Parallel()
	absent := filepath.Join(t.TempDir(), "absent")
	g := open(t, sdk.Options{Launch: &sdk.Launch{Program: absent}})
	mentions(t, g.await(sdk.Disconnected, nil).Reason, absent)

	var log bytes.Buffer
	g = open(t, sdk.Options{Launch: &sdk.Launch{Program: program(), Project: absent, Flags: []string{"--output", "null"}, Log: &log}})
	mentions(t, fmt.Sprint(g.Wait(t.Context())), "exit status 1")
	g.Close()
	mentions(t, log.String(), absent)
}

func TestTheEnvironmentOverridesLaunchAndAddress(t *testing.T) {
	d := serve(t)
	t.Setenv("BURBLE_GRPC", d.address)
	g := open(t, sdk.Options{Address: newDoor(t).address, Launch: &sdk.Launch{Program: filepath.Join(t.TempDir(), "absent")}})
	g.await(sdk.Started, g.Start("hum"))
	equal(t, "the address", g.Address(), d.address)
}
