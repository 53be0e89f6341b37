package syntax

import "strings"

// FirstToken returns the token that a line starts with, together with its sign, or "" if it starts with none.
func FirstToken(line string) string {
	if line == "" || strings.TrimSpace(line[:1]) == "" {
		return ""
	}
	_, size := measure(line)
	if line[0] == '-' && digitAt(line, 1) {
		size += numberLength(line[1:])
	}
	return line[:size]
}
