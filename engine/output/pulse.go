package output

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jfreymuth/pulse/proto"
)

const applicationName = "Burble"

var errServerGone = errors.New("the sound server has gone away")

// A pulseCard is a stream on a PulseAudio or PipeWire server. It speaks the
// protocol itself, because the library's own streams neither count underflows
// nor tell their latency, and can hang when the server dies.
type pulseCard struct {
	pump    *pump
	client  *proto.Client
	conn    net.Conn
	stream  uint32
	skew    atomic.Int64 // a frame's number, less its place in the server's stream
	failure atomic.Pointer[error]
	changed chan struct{}
	waker   sync.WaitGroup

	sending sync.Mutex // guards the rest; never held while a reply is awaited
	sent    int64      // frames
	owed    int64      // frames asked for and not yet sent
	chunk   []float32
}

func dialPulse() (*proto.Client, net.Conn, error) {
	client, conn, err := proto.Connect("")
	if err == nil && client == nil {
		err = errors.New("PULSE_SERVER is meant for another machine")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("no PulseAudio or PipeWire server answers: %w", err)
	}
	return client, conn, nil
}

func openPulse(c Config, p *pump) (card, error) {
	client, conn, err := dialPulse()
	if err != nil {
		return nil, err
	}
	card := &pulseCard{pump: p, client: client, conn: conn, changed: make(chan struct{}, 1)}
	card.chunk = make([]float32, card.depth()*channels)
	client.Callback = card.receive
	if err := card.start(c); err != nil {
		conn.Close()
		return nil, err
	}
	client.SetTimeout(watchInterval)
	card.waker.Go(card.wakeOnSound)
	return card, nil
}

func (c *pulseCard) start(config Config) error {
	err := c.client.Request(&proto.SetClientName{Props: proto.PropList{
		"application.name":       proto.PropListString(applicationName),
		"application.process.id": proto.PropListString(strconv.Itoa(os.Getpid())),
	}}, &proto.SetClientNameReply{})
	if err != nil {
		return err
	}
	// Most of the buffer goes to the server, where it covers a delay in any of
	// this process's threads. The FIFO covers only the audio thread's.
	held := max(2*c.pump.period, c.pump.clock.rate.frames(config.Buffer)-c.pump.period)
	var created proto.CreatePlaybackStreamReply
	err = c.client.Request(&proto.CreatePlaybackStream{
		SampleSpec:            proto.SampleSpec{Format: proto.FormatFloat32LE, Channels: channels, Rate: uint32(config.Rate)},
		ChannelMap:            proto.ChannelMap{proto.ChannelLeft, proto.ChannelRight},
		ChannelVolumes:        proto.ChannelVolumes{proto.VolumeNorm, proto.VolumeNorm},
		SinkIndex:             proto.Undefined,
		SinkName:              config.Device,
		BufferMaxLength:       proto.Undefined,
		BufferTargetLength:    uint32(held * frameBytes),
		BufferPrebufferLength: uint32(c.pump.period * frameBytes),
		BufferMinimumRequest:  uint32(c.pump.period * frameBytes),
		EarlyRequests:         true, // the sink's own buffer is then one request long
		Properties:            proto.PropList{"media.name": proto.PropListString(applicationName)},
	}, &created)
	switch {
	case errors.Is(err, proto.ErrNoSuchEntity) && config.Device != "":
		return fmt.Errorf("the sound server has no device named %q (burble devices lists them)", config.Device)
	case errors.Is(err, proto.ErrNoSuchEntity):
		return errors.New("the sound server has no device")
	case err != nil:
		return err
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	c.stream = created.StreamIndex
	c.owed += int64(created.Missing / frameBytes)
	c.send(make([]float32, c.owed*channels))
	return nil
}

// receive runs on the connection's goroutine.
func (c *pulseCard) receive(message any) {
	switch m := message.(type) {
	case *proto.Request:
		c.answer(int64(m.Length / frameBytes))
		return
	case *proto.Underflow:
		c.pump.starved()
		return
	case *proto.PlaybackStreamKilled:
		c.fail(errors.New("the sound server has closed the stream"))
	case *proto.ConnectionClosed:
		c.fail(errServerGone)
	}
	select { // the stream has started, moved or ended
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *pulseCard) fail(cause error) { c.failure.CompareAndSwap(nil, &cause) }

// depth has a block to spare, because requests are not all of one size.
func (c *pulseCard) depth() int64 { return c.pump.period + blockFrames }

func (c *pulseCard) news() <-chan struct{} { return c.changed }

// A pulsePlace is how far the server has played.
type pulsePlace struct {
	running bool
	next    int64         // the place in the stream that the sink takes next
	queued  int64         // frames that the server holds from there on
	heard   time.Duration // when what the sink takes next will be heard
}

func (c *pulseCard) place() (pulsePlace, error) {
	var reply proto.GetPlaybackLatencyReply
	asked := time.Now()
	if err := c.client.Request(&proto.GetPlaybackLatency{StreamIndex: c.stream}, &reply); err != nil {
		return pulsePlace{}, err
	}
	// The server stamps its reply by its wall clock, which is ours unless it is on another machine.
	trip := time.Since(asked)
	answered := time.Unix(int64(reply.ReplyTime.Seconds), 1000*int64(reply.ReplyTime.Microseconds)).Sub(asked)
	if answered < 0 || answered > trip {
		answered = trip / 2
	}
	latency := time.Duration(reply.Latency) * time.Microsecond
	c.pump.doze.latency.Store(int64(latency))
	return pulsePlace{
		running: reply.Running,
		next:    reply.ReadIndex / frameBytes,
		queued:  (reply.WriteIndex - reply.ReadIndex) / frameBytes,
		heard:   asked.Sub(c.pump.clock.epoch) + answered + latency,
	}, nil
}

func (c *pulseCard) origin() (time.Duration, bool, error) {
	if failure := c.failure.Load(); failure != nil {
		return 0, false, *failure
	}
	skew := c.skew.Load()
	place, err := c.place()
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return 0, false, nil
	case err != nil:
		return 0, false, fmt.Errorf("%w: %w", errServerGone, err)
	case c.pump.doze.on.Load():
		c.pump.pulls.Add(1) // an answer is all the sign of life that a dozing card gives
		return 0, false, nil
	}
	return c.pump.clock.originOf(place.next+skew, place.heard), place.running && skew == c.skew.Load(), nil
}

func (c *pulseCard) close() {
	c.fail(net.ErrClosed)
	c.conn.Close()
	c.pump.doze.alarm.ring()
	c.waker.Wait()
	c.sending.Lock()
	defer c.sending.Unlock()
	c.pump.doze.on.Store(false)
}

func pulseDevices() ([]Device, error) {
	client, conn, err := dialPulse()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var server proto.GetServerInfoReply
	var sinks proto.GetSinkInfoListReply
	if err := client.Request(&proto.GetServerInfo{}, &server); err != nil {
		return nil, err
	}
	if err := client.Request(&proto.GetSinkInfoList{}, &sinks); err != nil {
		return nil, err
	}
	var devices []Device
	for _, sink := range sinks {
		devices = append(devices, Device{Name: sink.SinkName, Description: sink.Device, Default: sink.SinkName == server.DefaultSinkName})
	}
	return devices, nil
}
