package kernel

func nativeSets() []*Set { return nil }

// flushBits is FPCR's flush-to-zero.
const flushBits = 1 << 24

func floatMode() uint64
func setFloatMode(mode uint64)
