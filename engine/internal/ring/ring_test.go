package ring

import (
	"runtime"
	"testing"
)

func TestAFullRingRefuses(t *testing.T) {
	r := New[int](3)
	for i := range 5 {
		if got := r.Push(&i); got != (i < 4) {
			t.Errorf("push %d: %v", i, got)
		}
	}
	if r.Len() != 4 || *r.Peek() != 0 {
		t.Errorf("holds %d, from %d", r.Len(), *r.Peek())
	}
}

func TestItemsCrossInOrder(t *testing.T) {
	const count = 20000
	r := New[int](64)
	go func() {
		for i := range count {
			for !r.Push(&i) {
				runtime.Gosched()
			}
		}
	}()
	for want := range count {
		var got int
		for !r.Pop(&got) {
			runtime.Gosched()
		}
		if got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}
