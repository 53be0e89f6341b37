package audiofile

import (
	"math"
	"slices"
	"sync"
)

// The filter is a sinc under a Kaiser window. It is flat up to passBand and 100 dB down from the lower of the two
// Nyquist frequencies on. Its length and shape follow from those by Kaiser's formulas.
const (
	passBand   = 0.907 // of the lower Nyquist frequency: 20 kHz at 44.1 kHz
	filterTaps = 144   // at the lower rate
	kaiserBeta = 10.3
	maxPhases  = 512 // enough that a straight line between two is within -100 dB
)

// A converter resamples by an exact ratio: output frame n lies at input position n * in / out, with no delay.
// It has no state, so a frame's value does not depend on where a run of frames starts.
type converter struct {
	in, out int64 // in lowest terms
	taps    int
	phases  int64     // equal to out if there is a row for each phase that occurs
	rows    []float32 // taps weights for each of the phases, and for phase 1
}

// newConverter filters for a change of rate from one to another, and steps by in/out, which may be a little off from/to.
func newConverter(from, to int, in, out int64) *converter {
	divisor := gcd(in, out)
	c := &converter{in: in / divisor, out: out / divisor}
	stretch := max(1, float64(from)/float64(to))
	c.taps = int(math.Ceil(filterTaps*stretch/16)) * 16
	c.phases = min(c.out, int64(math.Ceil(maxPhases/stretch)))
	key := [2]float64{stretch, float64(c.phases)}
	rows, ok := filters.Load(key)
	if !ok {
		rows, _ = filters.LoadOrStore(key, designFilter(c.taps, int(c.phases), (1+passBand)/2/stretch))
	}
	c.rows = rows.([]float32)
	return c
}

// filters are shared, as a project has many files and few rates.
var filters sync.Map

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// designFilter takes its cutoff as a fraction of the input's Nyquist frequency.
func designFilter(taps, phases int, cutoff float64) []float32 {
	rows := make([]float32, 0, taps*(phases+1))
	half, row := float64(taps/2), make([]float64, taps)
	for phase := range phases + 1 {
		sum := 0.0
		for tap := range row {
			t := float64(tap) - (half - 1) - float64(phase)/float64(phases)
			row[tap] = besselI0(kaiserBeta * math.Sqrt(max(0, 1-t*t/(half*half))))
			if x := math.Pi * cutoff * t; x != 0 {
				row[tap] *= math.Sin(x) / x
			}
			sum += row[tap]
		}
		for _, weight := range row {
			rows = append(rows, float32(weight/sum))
		}
	}
	return rows
}

func besselI0(x float64) float64 {
	sum := 1.0
	for k, term := 1.0, 1.0; term > 1e-12*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

// locate gives output frame n's input position as a frame and a remainder over c.out.
func (c *converter) locate(n int64) (frame, remainder int64) { return mulDiv(n, c.in, c.out) }

// needs gives the input frames that the output frames depend on. They may start below 0.
func (c *converter) needs(frames span) span {
	first, _ := c.locate(frames.start)
	last, _ := c.locate(frames.end - 1)
	half := int64(c.taps / 2)
	return span{first - half + 1, last + half + 1}
}

// convert fills dst with the output from frame first on. src starts with the first frame that it needs.
func (c *converter) convert(dst []float32, first int64, src []float32) {
	weigh := func(at, phase int64) float32 { return dot(c.rows[phase*int64(c.taps):][:c.taps], src[at:]) }
	_, remainder := c.locate(first)
	at, wholeStep, partStep := int64(0), c.in/c.out, c.in%c.out
	for i := range dst {
		if c.phases == c.out {
			dst[i] = weigh(at, remainder)
		} else {
			phase, between := remainder*c.phases/c.out, remainder*c.phases%c.out
			before := weigh(at, phase)
			dst[i] = before + (weigh(at, phase+1)-before)*(float32(between)/float32(c.out))
		}
		at += wholeStep
		if remainder += partStep; remainder >= c.out {
			at, remainder = at+1, remainder-c.out
		}
	}
}

// A Resampler changes the rate of one channel that arrives in pieces. Output frame n is the input at n/to seconds,
// with no delay, and is the same however the input is cut up.
type Resampler struct {
	converter *converter // nil if the rates are equal
	held      []float32  // the input from the first frame that is still needed
	taken     int64      // input frames so far
	given     int64      // output frames so far
}

// NewResampler converts from one rate to another. Both must be positive.
func NewResampler(from, to int) *Resampler {
	if from == to {
		return &Resampler{}
	}
	c := newConverter(from, to, int64(from), int64(to))
	return &Resampler{converter: c, held: make([]float32, c.taps/2-1)}
}

// Append takes more input, and appends to dst the output that it completes.
func (r *Resampler) Append(dst, src []float32) []float32 {
	if r.converter == nil {
		return append(dst, src...)
	}
	r.held = append(r.held, src...)
	r.taken += int64(len(src))
	return r.give(dst, r.taken-int64(r.converter.taps/2))
}

// Finish ends the input, and appends to dst the rest of the output, which then lasts as long as the input did.
func (r *Resampler) Finish(dst []float32) []float32 {
	if r.converter == nil {
		return dst
	}
	r.held = append(r.held, make([]float32, r.converter.taps/2)...)
	return r.give(dst, r.taken)
}

// give appends the output frames that lie before an input position.
func (r *Resampler) give(dst []float32, position int64) []float32 {
	c := r.converter
	end := scaleUp(max(0, position), c.out, c.in)
	if end <= r.given {
		return dst
	}
	start, n := len(dst), int(end-r.given)
	dst = slices.Grow(dst, n)[:start+n]
	c.convert(dst[start:], r.given, r.held)
	from, _ := c.locate(r.given)
	to, _ := c.locate(end)
	r.held, r.given = slices.Delete(r.held, 0, int(to-from)), end
	return dst
}
