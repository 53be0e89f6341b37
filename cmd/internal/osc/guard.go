package osc

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"sync"

	"burble/cmd/internal/osc/wire"
)

const proofLength = 11 // characters of 5 bits, which fill an OSC string of 12 bytes

var (
	errNoSession = errors.New("a token is needed") // short, to fit in what a small packet pays for
	errNoKey     = errors.New("this session takes messages only in a batch with its key")
	errProof     = errors.New("that is not the proof")
)

// allowance is how many bytes may be sent to an address that anyone could have written on a packet:
// as many as came from it, until it proves that it reads its replies. A nil one has no limit.
type allowance struct {
	mu     sync.Mutex
	bytes  int
	proven bool
}

func (a *allowance) earn(bytes int) {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.bytes += bytes
	}
}

func (a *allowance) spend(bytes int) bool {
	if a == nil {
		return true
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.bytes >= bytes {
		a.bytes -= bytes
		return true
	}
	return a.proven
}

func (a *allowance) prove() {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.proven = true
	}
}

func (a *allowance) limited() bool {
	if a == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.proven
}

// newKey returns a number that is exact as a float, or for a reliable session as a double.
func newKey(reliable bool) int64 {
	var random [8]byte
	rand.Read(random[:])
	if reliable {
		return int64(binary.BigEndian.Uint64(random[:]) >> (64 - 53))
	}
	return int64(binary.BigEndian.Uint64(random[:]) >> (64 - 24))
}

func newProof() string { return rand.Text()[:proofLength] }

// prove takes back the text that only the address's true owner has seen.
func (s *Server) prove(_ wire.TimeTag, args []wire.Arg) error {
	c := s.sender()
	if len(args) != 1 || c.proof == "" || subtle.ConstantTimeCompare(args[0].Bytes, []byte(c.proof)) == 0 {
		return errProof
	}
	c.allowance.prove()
	c.welcome()
	return nil
}

// needsKey reports whether the sender's address alone is too little to act for its session.
func (s *Server) needsKey(c *client) bool {
	return c.link != nil && !s.keyed && (c.allowance != nil || s.host.Gate.Token != "")
}

// admit refuses a message from a sender that has not shown the token, or its session's key.
func (s *Server) admit(address string) error {
	switch c := s.sender(); {
	case address == helloAddress || address == syncAddress || address == byeAddress || address == errorAddress:
		// These check for themselves, or do nothing.
	case c == &s.stranger && s.host.Gate.Token != "":
		return denial{errNoSession}
	case s.needsKey(c):
		return denial{errNoKey}
	}
	return nil
}

// denial is the refusal of a sender, and ends its packet.
type denial struct{ error }
