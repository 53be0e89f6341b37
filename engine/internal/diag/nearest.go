package diag

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work spent on a hint.
const longestName = 64

// Nearest returns the candidate that name is most likely a slip for, or "" if none is close.
func Nearest(name string, candidates []string) string {
	if len(name) > longestName {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", max(2, len(name)/3)+1
	for _, candidate := range candidates {
		if len(candidate) > len(name)+least {
			continue
		}
		edits := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if edits >= max(len(name), len(candidate)) {
			continue // nothing in common
		}
		if edits < least || edits == least && best != "" && candidate < best {
			best, least = candidate, edits
		}
	}
	return best
}
