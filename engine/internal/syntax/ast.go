// Package syntax reads patch files into trees, and formats them.
package syntax

import (
	"burble/engine/internal/diag"
	"burble/engine/internal/quantity"
)

// File is a parsed patch. Statements with a syntax error are left out of it.
type File struct {
	Decls    []Statement // *Block, *Def, *Param, *Snapshot and *Project
	Comments []Comment
	// Doubtful holds the names that the statements left out may have declared, so that their uses
	// are not reported as further errors.
	Doubtful []string
}

// Comment is a `//` comment, with its slashes.
type Comment struct {
	Line    int
	Text    string
	OwnLine bool // no code comes before it
}

// At is the place of a statement or expression.
type At struct{ Pos diag.Pos }

// Position returns where the statement or expression starts.
func (a At) Position() diag.Pos { return a.Pos }

// Statement is a declaration, a line of an event, or a step of a handler.
type Statement interface{ Position() diag.Pos }

// Declarations. Doc is the comments directly above, or else the one after on the same line.
type (
	// Block is an `event` or a `bus`.
	Block struct {
		At
		Doc        string
		IsBus      bool
		Name, Into Name
		From       Name        // the library event that it adapts
		Body       []Statement // *Param, *Var, *Assign, *Setting, *On, *Watch, *Track and *Section
	}

	// Def is a reusable graph. One written as a single expression has that as its `out`.
	Def struct {
		At
		Doc    string
		Name   Name
		Params []Formal
		Body   []*Assign
	}

	// Param is `param name = default in low..high smooth rise, fall`.
	Param struct {
		At
		Doc                            string
		Name                           Name
		Default, Low, High, Rise, Fall Expr
		Choices                        *List
	}

	// Var is `var name = value`.
	Var struct {
		At
		Doc   string
		Name  Name
		Value Expr
	}

	// Snapshot is `snapshot name fade time { bus.param = value }`.
	Snapshot struct {
		At
		Doc     string
		Name    Name
		Fade    Expr
		Targets []Target
	}

	// Project is the `project { }` block.
	Project struct {
		At
		Settings []*Setting
	}

	// Setting is a line such as `limit 32 steal oldest`. Its first clause is named by its keyword.
	Setting struct {
		At
		Clauses []Clause
	}

	// On is `on name(params) { }`.
	On struct {
		At
		Doc    string
		Name   Name
		Params []Formal
		Body   []Statement
	}

	// Watch is `when value { }` or `every value { }`.
	Watch struct {
		At
		Every bool
		Value Expr
		Body  []Statement
	}
)

// Formal is a parameter of a def or a command. Default may be nil.
type Formal struct {
	Name    Name
	Default Expr
}

// Target is one line of a snapshot.
type Target struct {
	Bus, Param Name
	Value      Expr
}

// Clause is a word of a setting with what follows it.
type Clause struct {
	Word, Name Name
	Values     []Expr
}

// The steps of a handler.
type (
	// Assign is `name = value over time`. Outside a handler it names a signal.
	Assign struct {
		At
		Name        Name
		Value, Over Expr
	}

	// If is `if condition { } else { }`.
	If struct {
		At
		Condition  Expr
		Then, Else []Statement
	}

	// Play is `play event(params)`, or a choice of such.
	Play struct {
		At
		Event Expr
	}

	// Emit is `emit name(args)`.
	Emit struct {
		At
		Name Name
		Args []Arg
	}

	// Stop is `stop` or `stop now`.
	Stop struct {
		At
		Now bool
	}

	// After is `after time { }`.
	After struct {
		At
		Time Expr
		Body []Statement
	}
)

// Expr is an expression. An optional one that was not written is nil.
type Expr interface{ Position() diag.Pos }

// The expressions.
type (
	// Name is a word. One that was not written has no Text. Notes are names.
	Name struct {
		At
		Text string
	}

	// Number is a literal, with Value in the base unit.
	Number struct {
		At
		Value float64
		Unit  quantity.Unit
	}

	// Text is a quoted literal.
	Text struct {
		At
		Value string
	}

	// List is `[a, b]`.
	List struct {
		At
		Items []Expr
	}

	// Operation applies an operator to one or two operands. && || and ! go by their words.
	Operation struct {
		At
		Operator    Name
		Left, Right Expr // Left is nil for a sign or `not`
	}

	// Call is `name(args)`; in `a.name(b)`, a is the first of Args.
	Call struct {
		At
		Name Name
		Args []Arg
		// DecimalComma is the index of an argument written like the fraction of the one before, as in 0,5, or else 0.
		DecimalComma int
	}

	// Index is `list[index]`.
	Index struct {
		At
		List, Index Expr
	}

	// Conditional is `if condition { a } else { b }`.
	Conditional struct {
		At
		Condition, Then, Else Expr
	}
)

// Arg is an argument of a call, with its Name if it has one.
type Arg struct {
	Name  Name
	Value Expr
}
