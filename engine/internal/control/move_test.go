package control

import (
	"math"
	"reflect"
	"testing"

	"burble/engine/internal/render"
)

// Coordinates given as text never take the short cut.
func TestMovesByNumberAndByTextAgree(t *testing.T) {
	for _, id := range []string{"a", "7.0", "", "listener", "bus.music"} {
		for _, position := range [][]float64{{1}, {1, -2}, {1, 2, 3.5}, {1, 2, 3, 4}, {1, math.NaN()}, {1e39, 0}} {
			r := newRig(t)
			byNumber, byText := Message{Verb: Move, ID: id}, Message{Verb: Move, ID: id}
			for _, x := range position {
				byNumber.Args, byText.Args = append(byNumber.Args, Number(x)), append(byText.Args, Text(formatNumber(x)))
			}
			refusals := r.Shared().Apply(render.Immediately, []Message{byNumber, byText})
			if len(r.orders) == 1 || len(r.orders) == 2 && !reflect.DeepEqual(r.orders[0], r.orders[1]) {
				t.Errorf("%v gives %v and %v", byNumber, r.orders, refusals)
			}
		}
	}
}
