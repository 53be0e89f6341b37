package remote

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "burble/proto/burble/v1"
)

// WriteJSON prints a status with the names that the contract gives its fields. It does not use
// protojson, which writes 64-bit counters as strings.
func WriteJSON(w io.Writer, status *pb.StatusResponse) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(plain(status.ProtoReflect()))
}

// plain turns a message, whose lists hold messages, into a map with every field.
func plain(message protoreflect.Message) map[string]any {
	object := map[string]any{}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		name, value := string(field.Name()), message.Get(field)
		switch {
		case field.IsList():
			items := make([]any, value.List().Len())
			for j := range items {
				items[j] = plain(value.List().Get(j).Message())
			}
			object[name] = items
		case field.Message() != nil:
			object[name] = plain(value.Message())
		default:
			object[name] = value.Interface()
		}
	}
	return object
}

// WriteText prints a status for people.
func WriteText(w io.Writer, s *pb.StatusResponse) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	writeCounters(table, s)
	writeBuses(table, s.Buses)
	writePieces(table, s.Pieces)
	writeInstances(table, s.InstanceList)
	return table.Flush()
}

func writeCounters(w io.Writer, s *pb.StatusResponse) {
	output := s.Output
	if s.OutputLost {
		output += " (lost, and being looked for)"
	}
	running := time.Duration(s.Frame/int64(max(s.SampleRate, 1))) * time.Second
	fmt.Fprintf(w, "output\t%s, %d Hz, latency %.1f ms, running for %v\n", output, s.SampleRate, s.LatencyMs, running)
	fmt.Fprintf(w, "load\t%.1f%%\n", 100*s.Load)
	fmt.Fprintf(w, "underruns\t%d (%d blocks waited for a file)\n", s.Underruns, s.Starved)
	fmt.Fprintf(w, "instances\t%d (%d rendered, %d virtual)\n", s.Instances, s.Voices, s.Virtual)
	fmt.Fprintf(w, "overloads\t%d (%d voices shed, budget now %d)\n", s.Overloads, s.Shed, s.VoiceBudget)
	fmt.Fprintf(w, "started\t%d (%d dropped, %d stolen, %d not finite)\n", s.Started, s.Dropped, s.Stolen, s.NotFinite)
	fmt.Fprintf(w, "sessions\t%d (%d notifications lost)\n", s.Sessions, s.LostNotifications)
	fmt.Fprintf(w, "applied\t%d (%d to unknown IDs, %d waiting)\n", s.Applied, s.UnknownIds, s.Waiting)
	fmt.Fprintf(w, "late\t%d\n", s.Late)
	fmt.Fprintf(w, "refused\t%d\n", s.Refused)
	fmt.Fprintf(w, "malformed\t%d\n", s.Malformed)
	fmt.Fprintf(w, "denied\t%d (and %d packets of floods discarded)\n", s.Denied, s.Discarded)
}

func writeBuses(w io.Writer, buses []*pb.BusStatus) {
	fmt.Fprintln(w, "\nBUS\tGAIN dB\tPEAK L/R dB\tRMS L/R dB\tLEVEL")
	for _, b := range buses {
		level := meter(max(b.RmsLeft, b.RmsRight), max(b.PeakLeft, b.PeakRight))
		if b.Paused {
			level += " paused"
		}
		fmt.Fprintf(w, "%s\t%s\t%s / %s\t%s / %s\t%s\n", b.Name, decibels(b.Gain),
			decibels(b.PeakLeft), decibels(b.PeakRight), decibels(b.RmsLeft), decibels(b.RmsRight), level)
	}
}

// meter draws the top 60 dB, filled to the RMS and dashed on to the peak.
func meter(rms, peak float64) string {
	const width, decibelsACell = 20, 3
	cells := func(level float64) int {
		return int(min(max(math.Ceil(width+20*math.Log10(level)/decibelsACell), 0), width))
	}
	bar := strings.Repeat("#", cells(rms)) + strings.Repeat("-", max(cells(peak)-cells(rms), 0))
	return fmt.Sprintf("[%-*s]", width, bar)
}

func writePieces(w io.Writer, pieces []*pb.PieceStatus) {
	if len(pieces) == 0 {
		return
	}
	fmt.Fprintln(w, "\nCLIENT\tID\tPIECE\tSECTION\tBAR\tBEAT\tMETER\tTEMPO\tKEY\tSTATE")
	for _, p := range pieces {
		at, state := p.Position, "playing"
		section := cell(at.Section)
		if p.Next != "" {
			section += " -> " + p.Next
		}
		if p.Paused {
			state = "paused"
		}
		if p.Leads && len(pieces) > 1 {
			state += ", leads"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%d\t%d\t%d/%d\t%.5g\t%s\t%s\n", cell(p.Client), cell(p.Id), p.Event, section,
			at.Bar, at.Beat, at.BeatsPerBar, at.BeatUnit, at.Tempo, p.Key, state)
	}
}

func writeInstances(w io.Writer, instances []*pb.InstanceStatus) {
	if len(instances) == 0 {
		return
	}
	slices.SortStableFunc(instances, func(a, b *pb.InstanceStatus) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(a.Id, b.Id), cmp.Compare(b.Age, a.Age))
	})
	fmt.Fprintln(w, "\nCLIENT\tID\tEVENT\tBUS\tAGE s\tDISTANCE\tGAIN dB\tSTATE")
	for _, in := range instances {
		event := in.Event
		if in.Child {
			event += " (child)"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%.1f\t%.1f\t%s\t%s\n", cell(in.Client), cell(in.Id), event, cell(in.Bus),
			in.Age, in.Distance, decibels(in.Audibility), cmp.Or(in.Silent, "sounding"))
	}
}

// cell keeps a client's text from breaking the table or steering the terminal.
func cell(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return cmp.Or(text, "-")
}

func decibels(level float64) string {
	if level < 1e-6 {
		return "-inf"
	}
	return fmt.Sprintf("%.1f", 20*math.Log10(level))
}
