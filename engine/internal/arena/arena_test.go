package arena

import (
	"testing"
	"unsafe"
)

func TestAClassHasOneSizeThatFits(t *testing.T) {
	sizes := map[uint8]int{}
	for bytes := 0; bytes < 1<<26; bytes += 1 + bytes/50 {
		class, size := classOf(bytes)
		if size < bytes || size > max(bytes*5/4+2*Align, 5*Align) {
			t.Fatalf("%d bytes take %d", bytes, size)
		}
		if known, ok := sizes[class]; ok && known != size {
			t.Fatalf("class %d is %d and %d bytes", class, known, size)
		}
		sizes[class] = size
	}
}

func TestAFullArenaRefusesUntilABlockIsFreed(t *testing.T) {
	a, err := New(1 << 16)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	first, _ := a.Take(40000)
	if _, ok := a.Take(40000); ok {
		t.Fatal("two blocks of 40,000 bytes fit in 65,536")
	}
	data := first.Data
	unsafe.Slice((*byte)(data), 40000)[39999] = 7
	a.Give(&first)
	again, ok := a.TakeZeroed(40000)
	if !ok || again.Data != data || unsafe.Slice((*byte)(data), 40000)[39999] != 0 {
		t.Errorf("the freed block did not come back clean: %v", ok)
	}
}
