package audiofile

import "slices"

// A reader makes a sound's pages from one open file.
type reader struct {
	file   *openFile
	layout *layout

	// The last frames decoded. Neighbouring pages of a converted sound overlap in their input, and with these at hand
	// a sound that plays forwards never has to seek.
	recent      []float32 // interleaved
	recentFirst int64

	input [2][]float32 // scratch, planar
}

// decodeSize is the most frames that are decoded at once.
const decodeSize = 4096

// page makes the frames, whose values do not depend on what was read before or on where the page starts.
func (r *reader) page(frames span) (*Page, error) {
	l := r.layout
	page := &Page{First: frames.start}
	for c := range l.file.Channels {
		page.Data[c] = make([]float32, frames.length())
	}
	page.Data[1] = page.Data[l.file.Channels-1]
	if l.converter == nil {
		return page, r.copyFrames(page.Data, 0, frames)
	}
	for at := frames.start; at < frames.end; {
		end := min(frames.end, at+pageFrames)
		for _, edge := range []int64{l.loop.start, l.loop.end} {
			if at < edge {
				end = min(end, edge)
			}
		}
		if err := r.gather(l.converter.needs(span{at, end}), l.periodic && at >= l.loop.start && at < l.loop.end); err != nil {
			return nil, err
		}
		for c := range l.file.Channels {
			l.converter.convert(page.Data[c][at-frames.start:end-frames.start], at, r.input[c])
		}
		at = end
	}
	return page, nil
}

// gather puts frames of the file in r.input. Around the file lies silence or, if periodic, around the loop lies the loop.
func (r *reader) gather(frames span, periodic bool) error {
	for c := range r.input {
		r.input[c] = slices.Grow(r.input[c][:0], int(frames.length()))[:frames.length()]
		clear(r.input[c])
	}
	if !periodic {
		present := span{max(frames.start, 0), min(frames.end, r.layout.file.Frames)}
		return r.copyFrames(r.input, present.start-frames.start, present)
	}
	loop := r.layout.fileLoop
	for at := frames.start; at < frames.end; {
		from := loop.start + ((at-loop.start)%loop.length()+loop.length())%loop.length()
		n := min(frames.end-at, loop.end-from)
		if err := r.copyFrames(r.input, at-frames.start, span{from, from + n}); err != nil {
			return err
		}
		at += n
	}
	return nil
}

// copyFrames puts frames of the file in dst, from index to on.
func (r *reader) copyFrames(dst [2][]float32, to int64, frames span) error {
	channels := r.layout.file.Channels
	for frames.length() > 0 {
		if frames.start < r.recentFirst || frames.start >= r.held().end {
			if err := r.decode(span{frames.start, min(frames.end, frames.start+decodeSize)}); err != nil {
				return err
			}
		}
		n := min(frames.end, r.held().end) - frames.start
		src := r.recent[int(frames.start-r.recentFirst)*channels:]
		for c := range channels {
			plane := dst[c][to : to+n]
			for i := range plane {
				plane[i] = src[i*channels+c]
			}
		}
		to, frames.start = to+n, frames.start+n
	}
	return nil
}

// held gives the frames in r.recent.
func (r *reader) held() span {
	return span{r.recentFirst, r.recentFirst + int64(len(r.recent)/r.layout.file.Channels)}
}

// decode adds frames to r.recent, and keeps a filter's length of those just before them.
func (r *reader) decode(frames span) error {
	channels, keep := r.layout.file.Channels, 0
	if frames.start == r.held().end && r.layout.converter != nil {
		keep = min(len(r.recent), r.layout.converter.taps*channels)
	}
	kept, n := slices.Delete(r.recent, 0, len(r.recent)-keep), int(frames.length())*channels
	r.recent, r.recentFirst = slices.Grow(kept, n)[:keep+n], frames.start-int64(keep/channels)
	err := r.file.SeekFrame(frames.start)
	if err == nil {
		_, err = r.file.Read(r.recent[keep:])
	}
	if err != nil {
		r.recent = r.recent[:0]
	}
	return err
}
