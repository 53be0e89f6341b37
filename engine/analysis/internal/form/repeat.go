package form

import "math"

// alike is the greatest unlikeness of two parts that share a label.
const alike = 0.33

// group gives each part the kind of the earlier part that it is most like, or a new kind.
func group(parts [][]cell) []int {
	kinds, means, count := make([]int, len(parts)), make([]sound, len(parts)), 0
	for i, part := range parts {
		for _, c := range part {
			for k, x := range c.sound {
				means[i][k] += x / float32(len(part))
			}
		}
		kinds[i] = count
		least := alike
		for j := range i {
			unlike := 1.5 * distance(means[i][:firstClass], means[j][:firstClass])
			if unlike >= least {
				continue
			}
			// Harmony counts twice: which notes are used, and in what order.
			unlike += distance(means[i][firstClass:], means[j][firstClass:])/2 + sequenceDistance(part, parts[j])/2
			if unlike < least {
				least, kinds[i] = unlike, kinds[j]
			}
		}
		count = max(count, kinds[i]+1)
	}
	return kinds
}

// sequenceDistance compares the chroma of two parts beat by beat, at the best of their alignments.
func sequenceDistance(a, b []cell) float64 {
	const farthest, longest = 32, 64 // cells
	least, needed := math.Inf(1), max(min(len(a), len(b), longest)*2/3, 1)
	for shift := -farthest; shift <= farthest; shift++ {
		first, second := a[min(max(shift, 0), len(a)):], b[min(max(-shift, 0), len(b)):]
		n := min(len(first), len(second), longest)
		if n < needed {
			continue
		}
		sum := 0.0
		for i := range n {
			sum += distance(first[i].sound[firstClass:], second[i].sound[firstClass:])
		}
		least = min(least, sum/float64(n))
	}
	return least
}

// Label names a kind: A to Z, then AA, AB and so on.
func Label(kind int) string {
	if kind < 26 {
		return string(rune('A' + kind))
	}
	return Label(kind/26-1) + Label(kind%26)
}
