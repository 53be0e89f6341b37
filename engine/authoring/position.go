package authoring

import "unicode/utf16"

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// offsetOfRune returns the byte that comes after so many characters of a line.
func offsetOfRune(line string, count int) int {
	for offset := range line {
		if count--; count < 0 {
			return offset
		}
	}
	return len(line)
}

// offsetOfUnit returns the byte that comes after so many UTF-16 code units of a line.
func offsetOfUnit(line string, count int) int {
	for offset, r := range line {
		if count -= utf16.RuneLen(r); count < 0 {
			return offset
		}
	}
	return len(line)
}
