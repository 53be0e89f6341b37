package metrics

import (
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "burble/proto/burble/v1"
)

func TestEveryNumberOfTheStatusIsAMetricInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/protocols.md")
	if err != nil {
		t.Fatal(err)
	}
	fields := new(pb.StatusResponse).ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.IsList() || field.Kind() == protoreflect.StringKind {
			continue
		}
		m, listed := ofStatus[field.Name()]
		if renamed := strings.TrimSuffix(m.name, "_total") != string(field.Name()); !listed || renamed && !strings.Contains(string(manual), "`burble_"+m.name+"`") {
			t.Errorf("%s is not in ofStatus, or has another name there that the manual lacks", field.Name())
		}
	}
}

func TestValuesAreInBaseUnitsAndLabelsStayText(t *testing.T) {
	var text strings.Builder
	write(&text, &pb.StatusResponse{Output: "a\"b\\c\n.wav", OutputLost: true, LatencyMs: 25, Frame: 1 << 40}, "v1")
	for _, want := range []string{
		`burble_info{version="v1",output="a\"b\\c\n.wav"} 1`, "burble_output_lost 1", "burble_latency_seconds 0.025", "burble_frames_total 1099511627776",
	} {
		if !strings.Contains(text.String(), "\n"+want+"\n") {
			t.Errorf("no %s in:\n%s", want, &text)
		}
	}
}
