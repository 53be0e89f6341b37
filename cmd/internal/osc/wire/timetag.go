package wire

import "time"

// TimeTag is a time as NTP writes it: seconds since 1900 in 32.32 fixed point.
// The seconds wrap every 136 years, first in 2036.
type TimeTag uint64

// Immediately is the time tag that asks for no particular time.
const Immediately TimeTag = 1

const secondsFrom1900To1970 = 2208988800

// TagOf returns the time tag nearest to t.
func TagOf(t time.Time) TimeTag {
	fraction := (uint64(t.Nanosecond())<<32 + 5e8) / 1e9
	return TimeTag(uint64(t.Unix()+secondsFrom1900To1970)<<32 + fraction)
}

// Time returns the time that the tag names, within 68 years of now.
func (t TimeTag) Time(now time.Time) time.Time {
	ahead := int64(t - TagOf(now))
	nanoseconds := (ahead&(1<<32-1)*1e9 + 1<<31) >> 32
	return now.Add(time.Duration(ahead>>32)*time.Second + time.Duration(nanoseconds))
}

// later picks the later of a bundle's tag and that of a bundle inside it.
// Some senders write 0 for Immediately.
func later(outer, inner TimeTag) TimeTag {
	if inner > Immediately && (outer == Immediately || int64(inner-outer) > 0) {
		return inner
	}
	return outer
}
