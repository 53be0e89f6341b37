package sdk

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"burble/internal/access"
)

// launchWait is how long a daemon may take to load its project.
const launchWait = time.Minute

// A process is a launched daemon. It leaves when its standard input closes, which the system sees
// to if the game dies.
type process struct {
	command *exec.Cmd
	leash   io.Closer
	exited  chan struct{}
}

func (l *Launch) program() (string, error) {
	if l.Program != "" {
		return l.Program, nil
	}
	if game, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(game), "burble")); err == nil {
			return beside, nil
		}
	}
	program, err := exec.LookPath("burble")
	if err != nil {
		return "", errors.New("the program burble is neither beside the game nor on the PATH")
	}
	return program, nil
}

// start launches a daemon, and returns its gRPC address once it listens.
func (l *Launch) start(ctx context.Context, token string) (*process, string, error) {
	p, output, err := l.spawn(token)
	if err != nil {
		return nil, "", fmt.Errorf("cannot launch the Burble daemon: %w", err)
	}
	ready := make(chan string, 1)
	go func() {
		defer close(p.exited)
		ready <- readAddress(output)
		_, _ = io.Copy(io.Discard, output)
		_ = p.command.Wait() // the outcome is in ProcessState
	}()
	select {
	case address := <-ready:
		if address != "" {
			return p, address, nil
		}
		p.end()
		return nil, "", fmt.Errorf("the Burble daemon left before it was ready (%v); its log says why", p.command.ProcessState)
	case <-time.After(launchWait):
		err = fmt.Errorf("the Burble daemon was not ready after %v", launchWait)
	case <-ctx.Done():
		err = ctx.Err()
	}
	p.end()
	return nil, "", err
}

func (l *Launch) spawn(token string) (*process, io.Reader, error) {
	program, err := l.program()
	if err != nil {
		return nil, nil, err
	}
	args := slices.Concat([]string{"serve", "--osc", "0", "--grpc", "0", "--leave-with-stdin"}, l.Flags)
	if l.Project != "" {
		args = append(args, "--", l.Project)
	}
	p := &process{command: exec.Command(program, args...), exited: make(chan struct{})}
	if p.command.Stderr = l.Log; l.Log == nil {
		p.command.Stderr = os.Stderr
	}
	p.command.Env = append(os.Environ(), access.TokenVariable+"="+token)
	hideWindow(p.command)
	if p.leash, err = p.command.StdinPipe(); err != nil {
		return nil, nil, err
	}
	output, err := p.command.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	return p, output, p.command.Start()
}

// readAddress finds the gRPC address in the daemon's ready line. It returns "" if none comes.
func readAddress(output io.Reader) string {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if rest, ok := strings.CutPrefix(lines.Text(), "ready "); ok {
			for word := range strings.FieldsSeq(rest) {
				if address, ok := strings.CutPrefix(word, "grpc="); ok {
					return address
				}
			}
		}
	}
	return ""
}

func (p *process) running() bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// end lets the daemon fade out and close its files, and kills it if it hangs.
func (p *process) end() {
	if p == nil {
		return
	}
	p.leash.Close()
	select {
	case <-p.exited:
	case <-time.After(closeWait):
		_ = p.command.Process.Kill() // it may just have left
		<-p.exited
	}
}
