package main

import (
	"bytes"
	"fmt"
	"log"
	"regexp"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"burble/engine/internal/kernel/form"
)

// x86Set is an instruction set: AVX2, or AVX-512 for the shapes that can fill it.
type x86Set struct {
	name             string
	lanes, registers int
}

var (
	avx2   = x86Set{"avx2", 8, 16}
	avx512 = x86Set{"avx512", 16, 32}
)

func (s x86Set) has(shape shape) bool { return s == avx2 || shape == along || shape.lanes >= s.lanes }

func (s x86Set) vectorBytes() int { return 4 * s.lanes }

// x86File is the assembly file being built.
type x86File struct {
	*build.Context
	x86Set
	constants map[string]operand.Mem
}

// Go's assembler would encode these without complaint, in a form that only AVX-512 has.
var upperRegister = regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`)

func x86(set x86Set, kernels []*form.Kernel) []byte {
	f := &x86File{Context: build.NewContext(), x86Set: set, constants: map[string]operand.Mem{}}
	if f.transpose(); set == avx2 {
		f.nonZero()
		f.blockPeak()
		f.interleave()
	}
	for _, k := range kernels {
		for _, shape := range shapesOf(k) {
			if set.has(shape) {
				f.kernel(newPlan(k), shape)
			}
		}
	}
	file, err := f.Result()
	if err == nil {
		err = pass.Compile.Execute(file)
	}
	if err != nil {
		log.Fatal(err)
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "go run ./gen"}).Print(file)
	if err != nil {
		log.Fatal(err)
	}
	if at := upperRegister.FindIndex(text); set == avx2 && at != nil {
		name, _, _ := bytes.Cut(text[bytes.LastIndex(text[:at[0]], []byte("TEXT")):], []byte("("))
		log.Fatalf("%s needs more registers than AVX2 has", name)
	}
	// A loop that starts on a line of the decoded-instruction cache spans the fewest. avo has no word for that.
	return regexp.MustCompile(`(?m)^(frame|steady)(ByFours)?:`).ReplaceAll(text, []byte("\tPCALIGN $$32\n$0"))
}

func (f *x86File) function(name, signature string) {
	f.Function(f.name + name)
	f.Attributes(attr.NOSPLIT)
	f.SignatureExpr("func" + signature)
}

func (f *x86File) param(name string) reg.Register { return f.Load(f.Param(name), f.GP64()) }

func (f *x86File) fullVector() reg.VecVirtual {
	if f.x86Set == avx512 {
		return f.ZMM()
	}
	return f.YMM()
}

// data returns a vector of constants.
func (f *x86File) data(name string, word func(lane int) uint32) operand.Mem {
	if _, ok := f.constants[name]; !ok {
		f.constants[name] = f.StaticGlobal(name)
		f.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < f.lanes; i += 2 {
			f.AddDatum(4*i, operand.U64(uint64(word(i+1))<<32|uint64(word(i))))
		}
	}
	return f.constants[name]
}

func (f *x86File) constant(bits uint32) operand.Mem {
	return f.data(fmt.Sprintf("all%08x", bits), func(int) uint32 { return bits })
}
