package audiofile

import "math/bits"

// A layout maps a sound's frames, at the engine's rate, onto those of its file.
type layout struct {
	file      Info
	fileLoop  span
	frames    int64
	loop      span
	step      float64
	converter *converter // nil if the file is at the engine's rate
	periodic  bool       // the loop is converted as if it had always been repeating
}

// newLayout nudges the ratio of a looped sound so that its loop is a whole number of frames. The step undoes the
// change of pitch, which is at most half a frame in each pass.
func newLayout(file Info, fileLoop span, rate int, looped bool) *layout {
	l := &layout{file: file, fileLoop: fileLoop, frames: file.Frames, loop: fileLoop, step: 1}
	if file.Rate == rate {
		return l
	}
	in, out := int64(file.Rate), int64(rate)
	length := max(1, scaleNearest(fileLoop.length(), out, in))
	if looped {
		l.step = float64(length*in) / float64(fileLoop.length()*out)
		l.periodic, in, out = true, fileLoop.length(), length
	}
	l.converter = newConverter(file.Rate, rate, in, out)
	l.frames = scaleUp(file.Frames, out, in)
	l.loop.start = min(scaleNearest(fileLoop.start, out, in), l.frames-length)
	l.loop.end = l.loop.start + length
	if fileLoop.end == file.Frames {
		if looped {
			l.frames = l.loop.end
		}
		l.loop.end = l.frames
	}
	return l
}

// mulDiv gives a*b/c and its remainder, for a product that may need 128 bits. None may be negative.
func mulDiv(a, b, c int64) (quotient, remainder int64) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(hi, lo, uint64(c))
	return int64(q), int64(r)
}

func scaleUp(frames, times, over int64) int64 {
	scaled, remainder := mulDiv(frames, times, over)
	return scaled + min(1, remainder)
}

func scaleNearest(frames, times, over int64) int64 {
	scaled, remainder := mulDiv(frames, times, over)
	return scaled + 2*remainder/over
}
