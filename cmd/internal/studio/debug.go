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

type instanceNews struct {
	Serial     int64      `json:"serial"`
	Session    int        `json:"session"`
	ID         string     `json:"id"`
	Child      bool       `json:"child"`
	Event      string     `json:"event"`
	Bus        string     `json:"bus"`
	Age        float32    `json:"age"`
	Position   [3]float32 `json:"position"`
	Distance   float32    `json:"distance"`
	Audibility float32    `json:"audibility"`
	Silent     string     `json:"silent"`
	Params     params     `json:"params"`
}

func debugNews(found engine.Inspection, names map[int]string, own int) object {
	counts, instances := map[int]int{}, make([]instanceNews, 0, min(len(found.Instances), mostInstances))
	for _, in := range found.Instances {
		if counts[in.Session]++; len(instances) < mostInstances {
			instances = append(instances, instanceNews{
				in.Serial, in.Session, in.ID, in.Child, in.Event, in.Bus, short(in.Age),
				[3]float32{short(in.Position[0]), short(in.Position[1]), short(in.Position[2])},
				short(in.Distance), short(in.Audibility), in.Silent, in.Params,
			})
		}
	}
	var clients []object
	for _, session := range slices.Sorted(maps.Keys(names)) {
		clients = append(clients, object{"session": session, "name": names[session], "instances": counts[session], "you": session == own})
	}
	return object{"clients": clients, "instances": instances, "listener": found.Listener, "load": listed(found.Loads)}
}

// short halves the digits that a number takes.
func short(x float64) float32 { return float32(min(max(finite(x), -math.MaxFloat32), math.MaxFloat32)) }

// params is a JSON object that keeps the order of their declarations.
type params []engine.Param

func (list params) MarshalJSON() ([]byte, error) {
	text := append(make([]byte, 0, 24*len(list)+2), '{')
	for i, p := range list {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, '"'), p.Name...), '"', ':') // a name is letters, digits and underscores
		if !p.Value.IsText() {
			text = strconv.AppendFloat(text, float64(short(p.Value.Number())), 'g', -1, 32)
		} else if quoted, err := json.Marshal(p.Value.Text()); err == nil {
			text = append(text, quoted...)
		} else {
			return nil, err
		}
	}
	return append(text, '}'), nil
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
