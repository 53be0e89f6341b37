package testrig

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// LossyLink loses and delays IP packets of any protocol, as netem would in a kernel that has it.
type LossyLink struct {
	Loss          float64       // the share of packets that is lost, each way
	Delay, Jitter time.Duration // each way. Packets overtake each other by up to the jitter.

	Carried, Lost atomic.Int64
}

const tunnelPort = 4789

// Join lays the link as a tunnel through the machines' veth, and returns the address of the first on it.
func (l *LossyLink) Join(first, second *Machine) (address string) {
	first.t.Helper()
	l.attach(second, first, 2)
	return l.attach(first, second, 1)
}

func (l *LossyLink) attach(m, other *Machine, seed uint64) (address string) {
	m.t.Helper()
	device, err := inside(m, openTunnelDevice)
	if err != nil {
		m.t.Skipf("cannot make a tunnel device: %v", err)
	}
	endOf := func(m *Machine) *net.UDPAddr {
		return net.UDPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(m.Address), tunnelPort))
	}
	wire, err := inside(m, func() (*net.UDPConn, error) { return net.ListenUDP("udp", endOf(m)) })
	check(m.t, err)
	var pumps sync.WaitGroup
	m.t.Cleanup(func() {
		device.Close()
		wire.Close()
		pumps.Wait()
	})
	address = strings.Replace(m.Address, "10.77.", "10.78.", 1)
	m.IP("address add "+address+"/24 dev lossy", "link set lossy mtu 1460 up")

	random := rand.New(rand.NewPCG(seed, 0))
	pumps.Go(func() {
		pump(device.Read, func(packet []byte) {
			if random.Float64() < l.Loss {
				l.Lost.Add(1)
				return
			}
			l.Carried.Add(1)
			time.AfterFunc(l.Delay+time.Duration(random.Float64()*float64(l.Jitter)), func() { wire.WriteToUDP(packet, endOf(other)) })
		})
	})
	pumps.Go(func() { pump(wire.Read, func(packet []byte) { device.Write(packet) }) })
	return address
}

func pump(read func([]byte) (int, error), write func([]byte)) {
	for buffer := make([]byte, 1<<16); ; {
		size, err := read(buffer)
		if err != nil {
			return
		}
		write(slices.Clone(buffer[:size]))
	}
}

func openTunnelDevice() (*os.File, error) {
	request, err := unix.NewIfreq("lossy")
	if err != nil {
		return nil, err
	}
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), "lossy"), nil
}
