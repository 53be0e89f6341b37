// Package diag holds positions in source text, the errors found there, and the hints that mend them.
package diag

import "fmt"

// Pos is a place in a file. Line and Column count from 1, and Column counts characters.
type Pos struct {
	File         string
	Line, Column int
	Source       string // the text of that line, so that any stage can show it
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }
