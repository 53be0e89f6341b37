package output

import "time"

// answer meets the server's request for more frames, unless there is only silence to give.
func (c *pulseCard) answer(frames int64) {
	c.sending.Lock()
	defer c.sending.Unlock()
	c.owed += frames
	switch {
	case c.failure.Load() != nil, c.pump.doze.on.Load():
	case c.pump.drowsy():
		// The server plays what it has, stops asking, and starts again when it is given more.
		c.pump.doze.on.Store(true)
		c.pump.alarm.ring()
	default:
		c.supply()
	}
}

// supply sends what is owed. It waits for frames that are not rendered yet,
// since the server still has some to play meanwhile.
func (c *pulseCard) supply() {
	for c.owed > 0 && c.failure.Load() == nil {
		chunk := c.chunk[:min(c.owed, c.depth())*channels]
		ended := c.pump.ended.Load()
		switch first, frames := c.pump.pull(chunk); {
		case frames > 0:
			c.skew.Store(first - c.sent)
			c.send(chunk[:frames*channels])
		case ended: // silence pushes the last sound through
			clear(chunk)
			c.send(chunk)
		default:
			time.Sleep(200 * time.Microsecond)
		}
	}
}

func (c *pulseCard) send(samples []float32) {
	frames := int64(len(samples) / channels)
	if frames == 0 {
		return // the server hangs up on an empty packet
	}
	c.sent += frames
	c.owed -= frames
	if c.client.Send(c.stream, bytesOf(samples)) != nil {
		c.fail(errServerGone)
	}
}

// wakeOnSound ends each doze when the audio thread rings, until the card is closed.
func (c *pulseCard) wakeOnSound() {
	for doze := &c.pump.doze; c.failure.Load() == nil; doze.alarm.wait(time.Hour) {
		if doze.on.Load() && doze.soundEnd.Load() > c.pump.fifo.read.Load() {
			c.wake()
		}
	}
}

// wake puts just enough silence before the new sound for it to be heard when the clock said that it would be.
func (c *pulseCard) wake() {
	place, err := c.place()
	c.sending.Lock()
	defer c.sending.Unlock()
	if clock := &c.pump.clock; err == nil {
		early := clock.rate.frames(clock.heardAt(c.pump.fifo.read.Load())-place.heard) - place.queued
		c.send(make([]float32, min(max(early, 0), c.pump.fifo.capacity())*channels))
	}
	c.pump.pulls.Add(1)
	c.pump.doze.on.Store(false)
	c.supply()
}
