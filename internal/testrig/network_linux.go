package testrig

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// Machine is a network namespace that the test has made.
type Machine struct {
	Address string // of its end of the veth
	t       testing.TB
	name    string
}

// TwoMachines makes two namespaces that are joined by a veth, and to nothing else. They have the
// first two addresses of 10.77.0.0/24. Without root or iproute2 it skips the test.
func TwoMachines(t testing.TB) (first, second *Machine) {
	t.Helper()
	Need(t, "ip")
	if os.Geteuid() != 0 {
		t.Skip("only root can make network namespaces")
	}
	first, second = newMachine(t, "10.77.0.1"), newMachine(t, "10.77.0.2")
	first.IP("link add wire type veth peer name wire netns " + second.name)
	for _, m := range []*Machine{first, second} {
		m.IP("address add "+m.Address+"/24 dev wire", "link set wire up", "link set lo up")
	}
	return first, second
}

func newMachine(t testing.TB, address string) *Machine {
	t.Helper()
	m := &Machine{address, t, "burble-test-" + rand.Text()[:8]}
	if said, err := exec.Command("ip", "netns", "add", m.name).CombinedOutput(); err != nil {
		t.Skipf("cannot make a network namespace: %s", said)
	}
	t.Cleanup(func() { check(t, exec.Command("ip", "netns", "delete", m.name).Run()) })
	return m
}

// IP runs commands of ip on the machine.
func (m *Machine) IP(commands ...string) {
	m.t.Helper()
	cmd := exec.Command("ip", "-netns", m.name, "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	if said, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("%q: %v: %s", commands, err, said)
	}
}

// Command returns the words that run a command on the machine. A nil one is this machine.
func (m *Machine) Command(words ...string) []string {
	if m == nil {
		return words
	}
	return slices.Concat([]string{"ip", "netns", "exec", m.name}, words)
}

// inside calls open on a thread of the machine. What it opens stays on that machine.
func inside[T any](m *Machine, open func() (T, error)) (opened T, err error) {
	if m == nil {
		return open()
	}
	namespace, err := os.Open("/run/netns/" + m.name)
	if err != nil {
		return opened, err
	}
	defer namespace.Close()
	// The thread is brought home and not ended, as its end would signal the processes that it has started.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return opened, err
	}
	defer home.Close()
	if err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET); err != nil {
		return opened, err
	}
	defer func() {
		if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(err)
		}
	}()
	return open()
}

// Dial connects from the machine to a numeric address.
func (m *Machine) Dial(network, address string) (net.Conn, error) {
	return inside(m, func() (net.Conn, error) { return net.DialTimeout(network, address, patience) })
}
