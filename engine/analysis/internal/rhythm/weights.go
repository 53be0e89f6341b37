package rhythm

import (
	_ "embed"
	"encoding/binary"
	"hash/crc32"
	"math"
	"sync"

	"burble/engine/analysis/internal/lanes"
)

// weightUnit is what 1 stands for in the stored weights, each of which is a little-endian int16.
const weightUnit = 1.0 / 4096

// The program in ../train writes this file.
//
//go:embed weights.bin
var storedWeights []byte

var trained = sync.OnceValue(func() *Network {
	n := NewNetwork()
	n.Load(storedWeights)
	return n
})

// Load takes weights that Store gave.
func (n *Network) Load(stored []byte) {
	weights := lanes.Flat(n.Weights)
	for i := range weights {
		weights[i] = float32(int16(binary.LittleEndian.Uint16(stored[2*i:]))) * weightUnit
	}
}

// Store gives the weights as they are kept in the program.
func (n *Network) Store() (stored []byte) {
	for _, w := range lanes.Flat(n.Weights) {
		units := min(max(math.Round(float64(w)/weightUnit), math.MinInt16), math.MaxInt16)
		stored = binary.LittleEndian.AppendUint16(stored, uint16(int16(units)))
	}
	return stored
}

// Fingerprint changes when the network is trained anew.
func Fingerprint() uint32 { return crc32.ChecksumIEEE(storedWeights) }
