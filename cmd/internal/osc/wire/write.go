package wire

import (
	"encoding/binary"
	"math"
	"strings"
)

// Builder puts messages together, one after another, in memory that it reuses.
type Builder struct {
	address    string
	tags, data []byte
}

// Begin starts a new message.
func (b *Builder) Begin(address string) *Builder {
	b.address, b.tags, b.data = address, append(b.tags[:0], ','), b.data[:0]
	return b
}

// Text adds a string. OSC cannot carry a zero byte, so the string ends at the first one.
func (b *Builder) Text(s string) *Builder {
	s, _, _ = strings.Cut(s, "\x00")
	b.tags, b.data = append(b.tags, 's'), appendString(b.data, s)
	return b
}

// Int32 adds an argument of type i.
func (b *Builder) Int32(n int32) *Builder { return b.add32('i', uint32(n)) }

// Int64 adds an argument of type h.
func (b *Builder) Int64(n int64) *Builder { return b.add64('h', uint64(n)) }

// Float32 adds an argument of type f.
func (b *Builder) Float32(x float32) *Builder { return b.add32('f', math.Float32bits(x)) }

// Float64 adds an argument of type d.
func (b *Builder) Float64(x float64) *Builder { return b.add64('d', math.Float64bits(x)) }

// Time adds an argument of type t.
func (b *Builder) Time(t TimeTag) *Builder { return b.add64('t', uint64(t)) }

func (b *Builder) add32(tag byte, word uint32) *Builder {
	b.tags, b.data = append(b.tags, tag), binary.BigEndian.AppendUint32(b.data, word)
	return b
}

func (b *Builder) add64(tag byte, word uint64) *Builder {
	b.tags, b.data = append(b.tags, tag), binary.BigEndian.AppendUint64(b.data, word)
	return b
}

// Append appends the message to packet.
func (b *Builder) Append(packet []byte) []byte {
	return append(appendString(appendString(packet, b.address), b.tags), b.data...)
}

// AppendBundle appends a bundle whose elements are encoded messages or bundles.
func AppendBundle(packet []byte, at TimeTag, elements ...[]byte) []byte {
	packet = binary.BigEndian.AppendUint64(append(packet, bundleMark...), uint64(at))
	for _, element := range elements {
		packet = append(binary.BigEndian.AppendUint32(packet, uint32(len(element))), element...)
	}
	return packet
}

func appendString[T string | []byte](data []byte, s T) []byte {
	return append(append(data, s...), "\x00\x00\x00\x00"[len(s)%4:]...)
}
