package lanes

import (
	"math"
	"math/bits"
	"math/cmplx"
	"sync"
)

const (
	// Size is the length of a Transform, to which its window is padded.
	Size = 2048
	// Bins is the number of frequencies in its result: 0 up to, but not including, half the sample rate.
	Bins = Size / 2

	cachedRows = 128 // fit in the first-level cache
)

// A Workspace is the memory of transforms, which they share so that it stays in the cache.
type Workspace struct {
	rows   [Size]Row
	turned []float32

	// Power adds up, over the bins, to the mean square of the stretch. Magnitude is its square root. Bin 0 stays empty.
	Power, Magnitude []Row
}

// NewWorkspace makes one.
func NewWorkspace() *Workspace {
	return &Workspace{Power: make([]Row, Bins), Magnitude: make([]Row, Bins)}
}

// A Transform takes the spectra of 32 overlapping stretches of a signal at once, one in each lane.
type Transform struct {
	*Workspace
	hop, stride int
	window      [Size]float32 // in the order that the opening stages take it
	starts      [Size]int32
}

type plan struct {
	twiddles [Size]complex64 // those of a stage with n pairs start at n
	places   [Bins]int32     // where bins 1, Bins-1, 2, Bins-2 and so on lie
}

var planned = sync.OnceValue(func() *plan {
	p := new(plan)
	for i := range Bins {
		p.twiddles[Bins+i] = complex64(cmplx.Rect(1, -math.Pi*float64(i)/Bins))
		k := []int{1 + i/2, Bins - 1 - i/2}[i%2]
		p.places[i] = int32(bits.Reverse16(uint16(k)) / (1 << 16 / Size))
	}
	for i := Bins - 1; i > 0; i-- {
		p.twiddles[i] = p.twiddles[2*i]
	}
	return p
})

// NewTransform prepares for stretches of up to Size samples under a Hann window, at least 8 samples apart.
func NewTransform(space *Workspace, length, hop int) *Transform {
	t := &Transform{Workspace: space, hop: hop, stride: Width + (length-1)/hop}
	if len(space.turned) < t.Span() {
		space.turned = make([]float32, t.Span())
	}
	gain := 1 / math.Sqrt(2*Size*1.5*float64(length)) // by Parseval: the mean of (1 - cos)² is 1.5
	for i := range length {
		at := i%(Size/4)*4 + i/(Size/4)
		t.window[at] = float32(gain * (1 - math.Cos(2*math.Pi*float64(i)/float64(length))))
		t.starts[at] = int32(i%hop*t.stride + i/hop)
	}
	return t
}

// Span is the number of samples that Take reads.
func (t *Transform) Span() int { return t.stride * t.hop }

// Take puts in lane l the spectrum of the stretch that starts l hops into a signal.
func (t *Transform) Take(signal []float32) {
	// The stretches overlap, so the signal is turned on its side only once. Row i + hop is row i moved by a lane.
	signal = signal[:t.Span()]
	for line := 0; line < t.stride; line += 8 {
		line, last := min(line, t.stride-8), t.hop-8 // the last block each way overlaps the one before
		best.transpose(t.turned[line:], signal[line*t.hop:], t.stride, t.hop, t.hop/8)
		best.transpose(t.turned[last*t.stride+line:], signal[line*t.hop+last:], t.stride, t.hop, 1)
	}
	p := planned()
	best.opening(t.rows[:], p.twiddles[Size/4:], t.window[:], t.starts[:], t.turned)
	p.decimate(t.rows[:])
	best.separate(t.Power[1:], t.Magnitude[1:], t.rows[:], p.places[:])
}

// decimate does all but the last stage on each quarter of some rows. It goes depth first, to stay in the cache.
func (p *plan) decimate(rows []Row) {
	for n := len(rows) / 4; len(rows) > 0; rows = rows[n:] {
		best.quarters(rows[:n], p.twiddles[n/4:n])
		if n > cachedRows {
			p.decimate(rows[:n])
			continue
		}
		for span := n / 4; span > 2; span /= 4 {
			best.quarters(rows[:n], p.twiddles[span/4:span])
		}
	}
}
