package sdk

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	pb "burble/proto/burble/v1"
)

// A Param is a name with a value. [Number] and [Text] make one.
type Param struct {
	name   string
	text   string
	number float64
	isText bool
}

// Number gives a param a value in hertz, seconds or as a factor. The daemon clamps it to the param's range.
func Number(name string, value float64) Param { return Param{name: validText(name), number: value} }

// Text gives a param text: a choice, or a number with a unit or as a note, such as "-6dB" or "C#3".
func Text(name, value string) Param {
	return Param{name: validText(name), text: validText(value), isText: true}
}

// validText makes text fit for protobuf, in which one stray byte would end the session.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }

func (p Param) check() error {
	if !finite(p.number) {
		return fmt.Errorf("the value of %q is %v, which is not a finite number", p.name, p.number)
	}
	return nil
}

func wireParams(params []Param) []*pb.Param {
	sent := make([]*pb.Param, len(params))
	for i, p := range params {
		sent[i] = &pb.Param{Name: p.name, Value: &pb.Param_Number{Number: p.number}}
		if p.isText {
			sent[i].Value = &pb.Param_Text{Text: p.text}
		}
	}
	return sent
}

func wireArgs(command string, args []any) ([]*pb.Value, error) {
	sent := make([]*pb.Value, len(args))
	for i, arg := range args {
		var number float64
		switch value := reflect.ValueOf(arg); {
		case value.Kind() == reflect.String:
			sent[i] = &pb.Value{Value: &pb.Value_Text{Text: validText(value.String())}}
			continue
		case value.Kind() == reflect.Bool:
			if value.Bool() {
				number = 1
			}
		case value.CanFloat():
			number = value.Float()
		case value.CanUint():
			number = float64(value.Uint())
		case value.CanInt():
			number = float64(value.Int())
			if length, ok := arg.(time.Duration); ok {
				number = length.Seconds()
			}
		default:
			return nil, fmt.Errorf("argument %d of %q is a %T, not a number or text", i+1, command, arg)
		}
		sent[i] = &pb.Value{Value: &pb.Value_Number{Number: number}}
	}
	return sent, nil
}
