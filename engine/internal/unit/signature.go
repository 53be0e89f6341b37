package unit

import (
	"fmt"
	"strings"
)

// Signature shows how the unit is called, with its defaults.
func (u *Unit) Signature() string {
	var inputs []string
	for _, in := range u.Inputs {
		if in.Optional {
			in.Name += ": " + in.fallback()
		}
		inputs = append(inputs, in.Name)
	}
	return u.Name + "(" + strings.Join(inputs, ", ") + ")"
}

// fallback writes a default as a patch would.
func (in Input) fallback() string {
	switch {
	case in.Name == "loop":
		return fmt.Sprint(in.Default != 0)
	case in.Kind == Frequency:
		return fmt.Sprintf("%gHz", in.Default)
	case in.Kind != Time:
		return fmt.Sprint(in.Default)
	case in.Default == LikeRise:
		return "rise"
	case in.Default > 0 && in.Default < 1:
		return fmt.Sprintf("%gms", in.Default*1000)
	}
	return fmt.Sprintf("%gs", in.Default)
}
