package control

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"burble/engine/analysis"
	"burble/engine/internal/render"
)

// ear analyses a bus for one subscription, from the copies that its tap brings.
type ear struct {
	*render.Subscription
	client *Client
	live   *analysis.Live

	levels   bool    // or else onsets
	period   float64 // frames between levels
	nextDue  float64
	heard    int64 // frames so far
	skipped  int64 // before those, or lost among them
	finished bool
}

// addEar gives a subscription to a bus its tap. The ear starts to listen once the parcel is submitted.
func (c *Client) addEar(asked *render.Subscription, levels bool, room *parcel) error {
	others := len(room.ears)
	for _, e := range c.hub.ears {
		if !e.Tap.Ended.Load() && (e.client != c || e.Tag != asked.Tag) {
			others++
		}
	}
	if others >= MaxEars || len(c.hub.ears) >= 4*MaxEars {
		return fmt.Errorf("too many subscriptions to buses: the limit is %d", MaxEars)
	}
	rate := c.hub.rate
	live, err := liveAnalysis(rate, asked.Band)
	if err != nil {
		return err
	}
	asked.Tap = render.NewTap(rate)
	room.ears = append(room.ears, &ear{Subscription: asked, client: c, live: live, levels: levels, period: asked.Every * float64(rate)})
	return nil
}

// liveAnalysis follows the usual bands, or a range such as 40..120Hz.
func liveAnalysis(rate int, band string) (*analysis.Live, error) {
	if strings.Contains(band, "..") {
		own, err := analysis.ParseBand("band=" + band)
		if err != nil {
			return nil, err
		}
		return analysis.NewLive(rate, []analysis.Band{own})
	}
	live, err := analysis.NewLive(rate, nil)
	if err == nil && band != "" && !slices.ContainsFunc(live.Bands(), func(b analysis.Band) bool { return b.Name == band }) {
		err = fmt.Errorf("a bus has no band %s; write low, mid, high, or a range such as 40..120Hz", show(band))
	}
	return live, err
}

// Listen analyses what the taps have brought, and notifies. One goroutine at a time may call it.
func (h *Hub) Listen() {
	h.mu.Lock()
	h.ears = slices.DeleteFunc(h.ears, func(e *ear) bool { return e.finished || e.client.closed })
	ears := h.ears // others only add to it
	h.mu.Unlock()
	for _, e := range ears {
		ended := e.Tap.Ended.Load()
		for block := new(render.TapBlock); e.Tap.Blocks.Pop(block); {
			e.hear(block)
		}
		e.finished = ended
	}
}

// Listening reports whether any bus is being analysed.
func (h *Hub) Listening() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.ears) > 0
}

func (e *ear) hear(block *render.TapBlock) {
	var interleaved [2 * render.Block]float32
	for i := range render.Block {
		interleaved[2*i], interleaved[2*i+1] = block.Sides[0][i], block.Sides[1][i]
	}
	if e.heard == 0 {
		e.nextDue = float64(block.Frame) + e.period
	}
	e.skipped, e.heard = int64(block.Frame)-e.heard, e.heard+render.Block
	onsets := e.live.Write(interleaved[:])
	if end := float64(block.Frame + render.Block); e.levels && end >= e.nextDue {
		e.nextDue = end + e.period - math.Mod(end-e.nextDue, e.period)
		r := e.live.Read()
		e.notify(r.Frame, Notification{Type: Levels, Levels: &BusLevels{
			Level: r.Level, Peak: r.Peak, Centroid: r.Centroid, Bands: slices.Clone(r.Bands), Spectrum: r.Spectrum,
		}})
	}
	for _, onset := range onsets {
		band := e.live.Bands()[onset.Band].Name
		if strings.Contains(e.Band, "..") {
			band = e.Band
		}
		if !e.levels && onset.Strength >= float32(e.Above) && (e.Band == "" || e.Band == band) {
			e.notify(onset.Frame, Notification{Type: Onset, Onset: &BandOnset{Band: band, Strength: onset.Strength}})
		}
	}
}

// notify tells of a frame that is counted from the first that was heard.
func (e *ear) notify(frame int64, n Notification) {
	n.Frame = max(0, e.skipped+frame)
	n.Due, n.ID, n.Event, n.Subscription = n.Frame, busPrefix+e.ID, e.ID, e.Tag
	e.client.hub.mu.Lock()
	defer e.client.hub.mu.Unlock()
	if !e.client.closed {
		e.client.enqueue(n)
	}
}
