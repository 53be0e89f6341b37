//go:build linux

package daemon_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"burble/cmd/internal/osc/wire"
	"burble/internal/testrig"
	pb "burble/proto/burble/v1"
)

func TestListeningWiderNeedsATokenOrOpen(t *testing.T) {
	t.Parallel()
	server, client := testrig.TwoMachines(t)
	for _, c := range [][2]string{
		{"--osc 0.0.0.0:0", "needs a token"},
		{"--grpc :0", "needs a token"},
		{"--grpc [::]:0 --allow 10.77.0.2", "needs a token"},
		{"--metrics " + server.Address + ":0", "needs a token"},
		{"--open --token abc", "leave out one"},
		{"--allow my-laptop", "neither an IP address nor a network"},
		{"--tls-cert absent", "--tls-key"},
		{"--tls-cert absent --tls-key absent", "cannot use --tls-cert"},
	} {
		words := server.Command(program(t), "serve", "--output", "null", "--osc", "0", "--grpc", "0")
		if stdout, stderr, status := run(t, append(words, strings.Fields(c[0])...)); status == 0 || stdout != "" || !strings.Contains(stderr, c[1]) {
			t.Errorf("%s gives status %d, %q and %q", c[0], status, stdout, stderr)
		}
	}
	d := serveOn(t, server, project(t, tones))
	if _, err := client.Dial("tcp", server.Address+":"+portOf(d.grpc)); err == nil {
		t.Error("another machine reaches a daemon that was given no address")
	}
}

func TestOnlyAllowedAddressesAreHeard(t *testing.T) {
	t.Parallel()
	server, client := testrig.TwoMachines(t)
	d := serveOn(t, server, project(t, tones), "--osc", ":0", "--grpc", ":0", "--open", "--allow", "10.77.0.8/29,10.9.9.9")
	d.rpc = pbClient(t, server, "127.0.0.1:"+portOf(d.grpc))
	d.osc = server.Address + ":" + portOf(d.osc)
	send := client.Command(program(t), "send", "--grpc", server.Address+":"+portOf(d.grpc), "play tone")

	d.peerOn(client).send("/burble/play", "tone")
	d.await("denied", 1)
	if _, stderr, _ := run(t, send); !strings.Contains(stderr, "--allow") || d.status().Applied != 0 {
		t.Errorf("it said %q, and the status is %v", stderr, d.status())
	}

	client.IP("address flush dev wire", "address add 10.77.0.9/24 dev wire")
	d.peerOn(client).send("/burble/play", "tone")
	run(t, send)
	d.await("instances", 2)
}

// tally is a peer that counts the bytes each way.
type tally struct {
	*peer
	sent, got int
	last      map[string]received // by address
}

// exchange sends packets, and reads until nothing more comes.
func (p *tally) exchange(d *served, packets ...[]byte) {
	malformed := d.status().Malformed
	for _, packet := range append(packets, []byte("end")) {
		p.write(packet)
		p.sent += len(packet)
	}
	d.await("malformed", malformed+1)
	for buffer := make([]byte, wire.MaxPacket); ; {
		must(p.t, p.conn.SetReadDeadline(time.Now().Add(100*time.Millisecond)))
		size, err := p.conn.Read(buffer)
		if err != nil {
			return
		}
		messages, err := wire.Parse(nil, buffer[:size])
		must(p.t, err)
		p.got, p.last[string(messages[0].Address)] = p.got+size, argumentsOf(messages[0])
	}
}

func TestAnUnprovenAddressGetsNoMoreThanItSent(t *testing.T) {
	t.Parallel()
	server, client := testrig.TwoMachines(t)
	d := serveOn(t, server, project(t, tones+"event chatter { every 2ms { emit word(1) } }"), "--osc", server.Address+":0", "--open")
	d.awaitLog("anyone who can reach")
	requests := [][]byte{
		packet("/burble/describe"), packet("/burble/describe", "car"), packet("/burble/status"), packet("/burble/clock"),
		packet("/burble/position"), packet("/x"), packet("/burble/play", "x"), packet("/burble/prove", "AAAAAAAAAAA"),
		packet("/burble/sync", 1, 0, 4000, 0), packet("/burble/start", "c", "chatter"),
	}
	for name, hello := range map[string][]byte{
		"stranger": packet("/burble/stop", "c"),
		"reliable": packet("/burble/hello", "a", 600, "reliable", 1),
		"plain":    packet("/burble/hello", "a", 600),
	} {
		p := &tally{peer: d.peerOn(client), last: map[string]received{}}
		p.exchange(d, slices.Concat([][]byte{hello, hello}, requests, requests)...)
		if p.got == 0 || p.got > p.sent {
			t.Errorf("the %s client sent %d bytes and got %d", name, p.sent, p.got)
		}
		switch name {
		case "plain":
			p.write(packet("/burble/prove", p.last["/burble/prove"]...))
			p.send("/burble/status")
			p.next("/burble/status/reply")
		case "reliable":
			key := p.last["/burble/hello/reply"][2]
			p.write(bundle(packet("/burble/batch", key, 0, 0), packet("/burble/start", "a", "door"), packet("/burble/status")))
			p.next("/burble/status/reply")
		}
	}
}

// Anyone can write a session's address on a packet, which the test does by using its socket.
func TestARemoteReliableSessionObeysOnlyItsKey(t *testing.T) {
	t.Parallel()
	server, client := testrig.TwoMachines(t)
	d := serveOn(t, server, project(t, tones), "--osc", server.Address+":0", "--token", token)
	d.showToken()
	p := d.peerOn(client)
	p.send("/burble/hello", "game", 600, "token", token, "reliable", 1)
	key := p.next("/burble/hello/reply")[2].(int64)
	p.write(bundle(packet("/burble/batch", key, 0, 0), packet("/burble/start", "a", "tone")))
	d.await("instances", 1)

	p.write(bundle(packet("/burble/batch", key^1, 1, 0), packet("/burble/stop", "a")))
	p.send("/burble/stop", "a")
	p.write(bundle(packet("/burble/sync", key^1, 0, 0, 0), packet("/burble/stop", "a")))
	p.send("/burble/bye")
	p.send("/burble/bye", key^1)
	p.send("/burble/hello", "game", 0.1, "reliable", 2)
	d.await("denied", 5)
	if s := d.status(); s.Applied != 1 || s.Waiting != 0 || s.Sessions != 1 {
		t.Errorf("the status is %v", s)
	}
	p.send("/burble/bye", key)
	d.await("instances", 0)
}

func TestOneMachineGetsOnlyItsShareOfConnections(t *testing.T) {
	t.Parallel()
	server, client := testrig.TwoMachines(t)
	d := serveOn(t, server, project(t, tones), "--grpc", server.Address+":0", "--open")
	for range 66 {
		conn, err := client.Dial("tcp", d.grpc)
		must(t, err)
		defer conn.Close()
	}
	d.awaitLog("from one machine: the limit is 64")
	d.await("denied", 2)
}

func pbClient(t testing.TB, on *testrig.Machine, address string) pb.BurbleClient {
	return pb.NewBurbleClient(dial(t, address, from(on)))
}
