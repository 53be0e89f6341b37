//go:build linux

package scenarios

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

// display starts an X server of the test's own, and returns its name.
func display(t *testing.T) string {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "800x450x24", "-nolisten", "tcp", "-noreset")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		cmd.Process.Signal(syscall.SIGTERM)
		cmd.Wait()
	})
	number, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return ":" + strings.TrimSpace(number)
}

func TestRunnerWithRealKeys(t *testing.T) {
	testrig.Need(t, "love", "Xvfb", "xdotool")
	t.Parallel()
	d := serve(t, "../../patches/examples/platformer")
	env := append(os.Environ(), "DISPLAY="+display(t), "SDL_VIDEODRIVER=x11", "BURBLE_OSC="+d.osc,
		"XDG_DATA_HOME="+t.TempDir(), "LP_NUM_THREADS=1")
	game := exec.Command("love", "../../games/runner")
	game.Env, game.Stdout, game.Stderr = env, t.Output(), t.Output()
	must(t, game.Start())
	exited := make(chan struct{})
	go func() { game.Wait(); close(exited) }()
	t.Cleanup(func() { game.Process.Kill(); <-exited })

	// press repeats some xdotool commands until the daemon shows their effect.
	press := func(keys, what string, done func(*pb.StatusResponse) bool) {
		t.Helper()
		for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
			xdotool := exec.Command("xdotool", strings.Fields(keys)...)
			xdotool.Env = env
			xdotool.Run() // it fails while there is no window
			status, err := d.rpc.Status(t.Context(), &pb.StatusRequest{ListInstances: true})
			must(t, err)
			if done(status) {
				return
			}
		}
		t.Fatal("gave up waiting for", what)
	}
	sounds := func(event string) func(*pb.StatusResponse) bool {
		return func(s *pb.StatusResponse) bool {
			return slices.ContainsFunc(s.InstanceList, func(in *pb.InstanceStatus) bool { return in.Event == event })
		}
	}
	press("search --name Puddle windowfocus key Return", "the theme", sounds("theme"))
	press("key space", "a jump", sounds("jump"))
	press("keydown Right", "a footstep", sounds("footstep"))
	press("keydown Right", "the hero's fall to end the theme", func(s *pb.StatusResponse) bool { return !sounds("theme")(s) })
	press("keyup Right key Escape", "nothing to be left", func(s *pb.StatusResponse) bool { return s.Instances == 0 && s.Sessions == 0 })
	<-exited
	if s := d.status(); s.Refused+s.Malformed != 0 || !game.ProcessState.Success() {
		t.Errorf("the game ended with %v, and the daemon says %v", game.ProcessState, s)
	}
}

func TestRunnerCanBeWon(t *testing.T) {
	testrig.Need(t, "luajit")
	t.Parallel()
	said, err := exec.Command("luajit", "testdata/winnable.lua").CombinedOutput()
	must(t, err, string(said))
	if most := strings.Fields(string(said)); number(most[0]) != 1 || number(most[1]) < 5 {
		t.Errorf("progress and enemies reached only %v; the theme wants 1 and 5", most)
	}
}
