package main

import (
	"fmt"
	"math"
	"strings"

	"burble/engine/internal/kernel/form"
)

// goForms holds each operation as Go. The conversion around a product stops the compiler from
// fusing it with a sum.
var goForms = map[form.Op]string{
	form.OpAdd: "%s + %s", form.OpSub: "%s - %s", form.OpMul: "float32(%s * %s)", form.OpDiv: "%s / %s",
	form.OpMulAdd: "fma(%s, %s, %s)", form.OpNegMulAdd: "fma(-%s, %s, %s)",
	form.OpMin: "lesser(%s, %s)", form.OpMax: "greater(%s, %s)",
	form.OpSqrt:  "float32(math.Sqrt(float64(%s)))",
	form.OpFloor: "float32(math.Floor(float64(%s)))",
	form.OpRound: "float32(math.RoundToEven(float64(%s)))",
	form.OpLess:  "mask(%s < %s)", form.OpLessEqual: "mask(%s <= %s)", form.OpEqual: "mask(%s == %s)",
	form.OpSelect: "float(%[1]s&bits(%[2]s) | bits(%[3]s)&^%[1]s)",
	form.OpAnd:    "%s & %s", form.OpAndNot: "%[2]s &^ %[1]s", form.OpOr: "%s | %s", form.OpXor: "%s ^ %s",
	form.OpIntAdd: "%s + %s", form.OpIntSub: "%s - %s", form.OpIntMul: "%s * %s",
	form.OpIntMin: "uint32(min(int32(%s), int32(%s)))", form.OpIntMax: "uint32(max(int32(%s), int32(%s)))",
	form.OpShiftLeft: "%s << %d", form.OpShiftRight: "%s >> %d", form.OpShiftSigned: "uint32(int32(%s) >> %d)",
	form.OpToFloat: "float32(int32(%s))",
	form.OpToInt:   "uint32(int32(math.RoundToEven(float64(%s))))",
}

func portable(kernels []*form.Kernel) *source {
	s := new(source)
	s.line("import \"math\"\n\nvar portableKernels = [count][Shapes]func(*Args){")
	for _, k := range kernels {
		var names []string
		for _, shape := range shapesOf(k) {
			names = append(names, shape.name)
		}
		s.line("%s: twin(portable%[1]s, %s),", k.Name, strings.Join(names, ", "))
	}
	s.line("}")
	for _, k := range kernels {
		portableTwin(s, k)
	}
	return s
}

func portableTwin(s *source, k *form.Kernel) {
	s.line("\n// portable%s %s\nfunc portable%[1]s(a *Args, lanes int) {", k.Name, k.Doc)
	if k.Totals {
		s.line("var totals [2]Row")
	}
	s.line("for frame := range a.Frames {\n_ = frame\nfor lane := range lanes {")
	names := map[*form.Value]string{}
	for _, v := range k.Steps() {
		if v.Op == form.OpConstant {
			names[v] = goConstant(v)
			continue
		}
		text := goExpression(v, names)
		names[v] = fmt.Sprint("v", len(names))
		if v.Op == form.OpInput && v.Index < len(k.Inputs) {
			text += " // " + k.Inputs[v.Index]
		}
		s.line("%s := %s", names[v], text)
	}
	for i, v := range k.Outputs {
		if k.Totals {
			s.line("totals[%d][lane] = %s", i, names[v])
		} else {
			s.line("*a.Operands[%d].At(frame, lane) = %s", len(k.Inputs)+i, names[v])
		}
	}
	for i, state := range k.States {
		s.line("*a.state(%d, lane) = %s", i, wrapIf(state.Next.Int, "float", names[state.Next]))
	}
	s.line("}")
	for i := 0; k.Totals && i < 2; i++ {
		s.line("*a.Operands[%d].At(frame, 0) = total(&totals[%d], lanes)", len(k.Inputs)+i, i)
	}
	s.line("}\n}")
}

func goConstant(v *form.Value) string {
	x := math.Float32frombits(v.Bits)
	switch {
	case v.Int:
		return fmt.Sprintf("%#x", v.Bits)
	case math.IsInf(float64(x), 0):
		return fmt.Sprintf("float(%#x)", v.Bits)
	}
	return fmt.Sprintf("float32(%v)", x)
}

func goExpression(v *form.Value, names map[*form.Value]string) string {
	var args []any
	for _, arg := range v.Args {
		args = append(args, names[arg])
	}
	switch v.Op {
	case form.OpInput:
		lane := "lane"
		if v.Tap > 0 {
			lane = fmt.Sprint("lane+", v.Tap)
		}
		return wrapIf(v.Int, "bits", fmt.Sprintf("*a.Operands[%d].At(frame, %s)", v.Index, lane))
	case form.OpState:
		return wrapIf(v.Int, "bits", fmt.Sprintf("*a.state(%d, lane)", v.Index))
	case form.OpGather:
		return fmt.Sprintf("a.table(%s, %d)", args[0], v.Tap)
	case form.OpCast:
		if v.Int {
			return fmt.Sprintf("bits(%s)", args[0])
		}
		return fmt.Sprintf("float(%s)", args[0])
	case form.OpShiftLeft, form.OpShiftRight, form.OpShiftSigned:
		args = append(args, v.Index)
	}
	return fmt.Sprintf(goForms[v.Op], args...)
}

func wrapIf(condition bool, function, text string) string {
	if condition {
		return function + "(" + text + ")"
	}
	return text
}
