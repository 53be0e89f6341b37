// Package wire reads and writes Open Sound Control 1.0 packets, with the types that 1.1 added,
// and matches address patterns. It allocates only to grow the slices that it is handed.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
)

// MaxPacket is the most that one UDP datagram carries over IPv4, in bytes.
const MaxPacket = 65507

const bundleMark = "#bundle\x00"

// The ways in which a packet can be malformed.
var (
	errSize    = errors.New("its size is not a multiple of 4 bytes")
	errStart   = errors.New("it starts with neither an /address nor #bundle")
	errString  = errors.New("a string has no zero byte at its end")
	errTags    = errors.New("its type tags do not start with a comma")
	errType    = errors.New("it has a type tag that OSC does not define")
	errShort   = errors.New("it ends before its last argument does")
	errLong    = errors.New("it has more data than its type tags describe")
	errBundle  = errors.New("a bundle ends before its time tag does")
	errElement = errors.New("an element's size does not fit in its bundle")
)

// Message is one well-formed message. It points into the packet that it came from.
type Message struct {
	Address []byte
	Time    TimeTag // of the bundle around it, or Immediately

	tags, data []byte
}

// Arg is one argument of a message.
type Arg struct {
	Type   byte    // its type tag
	Number float64 // of i, h, f, d, T and F
	Int    int64   // of i, h, c, r and m, and the bits of t
	Bytes  []byte  // of s, S and b
}

// IsNumber reports whether Number holds the argument's value.
func (a Arg) IsNumber() bool {
	switch a.Type {
	case 'i', 'h', 'f', 'd', 'T', 'F':
		return true
	}
	return false
}

// IsText reports whether the argument is a string or a symbol.
func (a Arg) IsText() bool { return a.Type == 's' || a.Type == 'S' }

// Parse appends a packet's messages to list, in order, however deep its bundles nest.
// A packet that is malformed anywhere adds nothing.
func Parse(list []Message, packet []byte) ([]Message, error) {
	longer, err := parse(list, packet, Immediately)
	if err != nil {
		return list, err
	}
	return longer, nil
}

func parse(list []Message, packet []byte, at TimeTag) ([]Message, error) {
	switch {
	case len(packet)%4 != 0:
		return nil, errSize
	case bytes.HasPrefix(packet, []byte(bundleMark)):
		return parseBundle(list, packet[len(bundleMark):], at)
	case len(packet) == 0 || packet[0] != '/':
		return nil, errStart
	}
	message, err := parseMessage(packet)
	message.Time = at
	return append(list, message), err
}

func parseBundle(list []Message, data []byte, outer TimeTag) ([]Message, error) {
	if len(data) < 8 {
		return nil, errBundle
	}
	// The standard does not let a bundle come before the one that encloses it.
	at := later(outer, TimeTag(binary.BigEndian.Uint64(data)))
	for data = data[8:]; len(data) > 0; {
		size := binary.BigEndian.Uint32(data)
		if data = data[4:]; uint64(size) > uint64(len(data)) {
			return nil, errElement
		}
		var err error
		if list, err = parse(list, data[:size], at); err != nil {
			return nil, err
		}
		data = data[size:]
	}
	return list, nil
}

func parseMessage(packet []byte) (Message, error) {
	address, rest, err := cutString(packet)
	if err != nil || len(rest) == 0 { // old senders leave out empty type tags
		return Message{Address: address}, err
	}
	if rest[0] != ',' {
		return Message{}, errTags
	}
	tags, data, err := cutString(rest)
	if err != nil {
		return Message{}, err
	}
	rest = data
	var arg Arg
	for _, tag := range tags[1:] {
		if rest, err = arg.cut(tag, rest); err != nil {
			return Message{}, err
		}
	}
	if len(rest) > 0 {
		return Message{}, errLong
	}
	return Message{Address: address, tags: tags[1:], data: data}, nil
}

// AppendArgs appends the message's arguments to list. The members of an array count as arguments.
func (m Message) AppendArgs(list []Arg) []Arg {
	data := m.data
	for _, tag := range m.tags {
		if tag != '[' && tag != ']' {
			list = append(list, Arg{})
			data, _ = list[len(list)-1].cut(tag, data) // Parse has checked it
		}
	}
	return list
}

// cut reads one argument from the front of data and returns the rest.
func (a *Arg) cut(tag byte, data []byte) (rest []byte, err error) {
	a.Type = tag
	switch tag {
	case 'T':
		a.Number = 1
		return data, nil
	case 'F', 'N', 'I', '[', ']':
		return data, nil
	case 's', 'S':
		a.Bytes, rest, err = cutString(data)
		return rest, err
	case 'i', 'f', 'c', 'r', 'm', 'b':
		if len(data) < 4 {
			return nil, errShort
		}
		word := binary.BigEndian.Uint32(data)
		a.Int, rest = int64(int32(word)), data[4:]
		switch tag {
		case 'i':
			a.Number = float64(a.Int)
		case 'f':
			a.Number = float64(math.Float32frombits(word))
		case 'b':
			if uint64(word) > uint64(len(rest)) {
				return nil, errShort
			}
			a.Bytes, rest = rest[:word], rest[padded(int(word)):]
		}
		return rest, nil
	case 'h', 'd', 't':
		if len(data) < 8 {
			return nil, errShort
		}
		word := binary.BigEndian.Uint64(data)
		a.Int, a.Number = int64(word), float64(int64(word))
		if tag == 'd' {
			a.Number = math.Float64frombits(word)
		}
		return data[8:], nil
	}
	return nil, errType
}

// cutString relies on the length of data being a multiple of 4.
func cutString(data []byte) (text, rest []byte, err error) {
	end := bytes.IndexByte(data, 0)
	if end < 0 {
		return nil, nil, errString
	}
	return data[:end], data[padded(end+1):], nil
}

func padded(size int) int { return (size + 3) &^ 3 }
