package studio

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"burble/engine"
)

const (
	mostInstances = 5000 // in one piece of news
	// instancesASecond bounds what a page costs the daemon: longer lists come less often.
	instancesASecond = 4000
)

// appendDebugNews writes its JSON itself, which for thousands of instances is several times as fast as reflection.
func appendDebugNews(text []byte, found engine.Inspection, names map[int]string, own int) []byte {
	counts := map[int]int{}
	text = append(text, `{"news":"debug","data":{"instances":[`...)
	for i := range found.Instances {
		if counts[found.Instances[i].Session]++; i < mostInstances {
			text = appendInstance(separate(text, i), &found.Instances[i])
		}
	}
	var clients []object
	for _, session := range slices.Sorted(maps.Keys(names)) {
		clients = append(clients, object{"session": session, "name": names[session], "instances": counts[session], "you": session == own})
	}
	rest, _ := json.Marshal(object{"clients": clients, "listener": found.Listener, "load": listed(found.Loads)}) // all are finite
	return append(append(append(text, "],"...), rest[1:]...), '}')
}

func appendInstance(text []byte, in *engine.InstanceDetail) []byte {
	text = strconv.AppendInt(append(text, `{"serial":`...), in.Serial, 10)
	text = strconv.AppendInt(append(text, `,"session":`...), int64(in.Session), 10)
	text = appendText(append(text, `,"id":`...), in.ID)
	text = strconv.AppendBool(append(text, `,"child":`...), in.Child)
	text = appendText(append(text, `,"event":`...), in.Event)
	text = appendText(append(text, `,"bus":`...), in.Bus)
	text = appendNumber(append(text, `,"age":`...), in.Age)
	text = append(text, `,"position":[`...)
	for i, x := range in.Position {
		text = appendNumber(separate(text, i), x)
	}
	text = appendNumber(append(text, `],"distance":`...), in.Distance)
	text = appendNumber(append(text, `,"audibility":`...), in.Audibility)
	text = appendText(append(text, `,"silent":`...), in.Silent)
	return append(params(in.Params).appendTo(append(text, `,"params":`...), appendNumber), '}')
}

func separate(text []byte, index int) []byte {
	if index > 0 {
		return append(text, ',')
	}
	return text
}

func appendText(text []byte, s string) []byte {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' || s[i] == '"' || s[i] == '\\' {
			quoted, _ := json.Marshal(s) // any string can be
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}

// appendNumber rounds a number of the usual size to four decimals, since whole numbers are quick to write.
func appendNumber(text []byte, x float64) []byte {
	if size := math.Abs(x); size < 1e9 && x == math.Trunc(x) {
		return strconv.AppendInt(text, int64(x), 10)
	} else if size > 0.01 && size < 1e9 {
		return append(strconv.AppendInt(text, int64(math.Round(x*1e4)), 10), "e-4"...)
	}
	return appendExact(text, x)
}

func appendExact(text []byte, x float64) []byte {
	return strconv.AppendFloat(text, finite(x), 'g', -1, 64)
}

// params is a JSON object that keeps the order of their declarations.
type params []engine.Param

func (list params) MarshalJSON() ([]byte, error) { return list.appendTo(nil, appendExact), nil }

func (list params) appendTo(text []byte, number func([]byte, float64) []byte) []byte {
	text = append(text, '{')
	for i, p := range list {
		if text = append(appendText(separate(text, i), p.Name), ':'); p.Value.IsText() {
			text = appendText(text, p.Value.Text())
		} else {
			text = number(text, p.Value.Number())
		}
	}
	return append(text, '}')
}

func (list *params) UnmarshalJSON(data []byte) error {
	var values map[string]any
	err := json.Unmarshal(data, &values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch value := values[name].(type) {
		case float64:
			*list = append(*list, engine.Param{Name: name, Value: engine.Number(value)})
		case string:
			*list = append(*list, engine.Param{Name: name, Value: engine.Text(value)})
		default:
			return fmt.Errorf("%s must be a number or text", name)
		}
	}
	return err
}
