// Package metrics serves a daemon's status in the text form that Prometheus scrapes.
package metrics

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	runtime "runtime/metrics"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"burble/cmd/internal/host"
	"burble/internal/access"
	pb "burble/proto/burble/v1"
)

const patience = 10 * time.Second

// NewServer returns a server of /metrics, which asks for the host's token if it has one.
func NewServer(h *host.Host, version string) *http.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if err := h.Gate.CheckHeader(r.Header.Values(access.Header)); err != nil {
			h.Deny(peer(r.RemoteAddr), err)
			w.Header().Set("WWW-Authenticate", strings.TrimSpace(access.Scheme))
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		write(w, h.Status(), version)
	})
	return &http.Server{
		Handler: routes, ReadTimeout: patience, WriteTimeout: patience, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // anyone could fill the log with failed handshakes
	}
}

type peer string

func (p peer) String() string { return string(p) }

// A metric whose name ends in _total is a counter, and any other is a gauge.
type metric struct {
	name, help string
	unit       float64 // how many of the field's units make one of the metric's; 0 is 1
}

// ofStatus has the metric for each of the status's numbers and flags.
var ofStatus = map[protoreflect.Name]metric{
	"output_lost":        {name: "output_lost", help: "1 while the sound card is gone."},
	"sample_rate":        {name: "sample_rate_hertz", help: "Frames a second."},
	"frame":              {name: "frames_total", help: "Frames rendered."},
	"latency_ms":         {name: "latency_seconds", help: "From rendering a frame to hearing it.", unit: 1000},
	"load":               {name: "load_ratio", help: "Time spent rendering, as a share of real time."},
	"sessions":           {name: "sessions", help: "Open sessions."},
	"instances":          {name: "instances", help: "Instances alive, children included."},
	"voices":             {name: "voices", help: "Instances being rendered."},
	"virtual":            {name: "virtual", help: "Instances keeping time in silence."},
	"voice_budget":       {name: "voice_budget", help: "The most voices that are rendered."},
	"overloads":          {name: "overloads_total", help: "Times that the voice budget was cut because blocks ran late."},
	"shed":               {name: "shed_total", help: "Voices that went virtual in an overload."},
	"waiting":            {name: "waiting", help: "Messages whose frame or line has not come."},
	"upload_bytes":       {name: "upload_bytes", help: "Size of the songs that sessions have uploaded."},
	"underruns":          {name: "underruns_total", help: "Gaps in the sound."},
	"applied":            {name: "applied_total", help: "Messages that have landed."},
	"late":               {name: "late_total", help: "Batches and bundles that came after their frame."},
	"refused":            {name: "refused_total", help: "Messages that were refused."},
	"malformed":          {name: "malformed_total", help: "Packets that were not OSC."},
	"unknown_ids":        {name: "unknown_ids_total", help: "Messages to an ID that was not live."},
	"started":            {name: "started_total", help: "Instances that began to sound."},
	"dropped":            {name: "dropped_total", help: "Starts that never sounded."},
	"stolen":             {name: "stolen_total", help: "Instances ended to make room for others."},
	"not_finite":         {name: "not_finite_total", help: "Instances ended because their signal blew up."},
	"lost_notifications": {name: "lost_notifications_total", help: "Notifications that a client did not read in time."},
	"starved":            {name: "starved_total", help: "Blocks that a streamed file was not ready for."},
	"denied":             {name: "denied_total", help: "Packets, calls and connections that were turned away."},
	"discarded":          {name: "discarded_total", help: "Packets of a flooding client that were not applied, apart from their stops."},
}

// ofRuntime pairs the Go runtime's own figures with their metrics.
var ofRuntime = []struct {
	source string
	metric
}{
	{"/sched/goroutines:goroutines", metric{name: "goroutines", help: "Goroutines of the daemon."}},
	{"/gc/heap/live:bytes", metric{name: "heap_bytes", help: "Heap in use after the last collection."}},
}

var escapeLabel = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace

func write(w io.Writer, status *pb.StatusResponse, version string) {
	metric{name: "info", help: "The daemon's version and output."}.
		write(w, fmt.Sprintf(`{version="%s",output="%s"}`, escapeLabel(version), escapeLabel(status.Output)), 1)
	message := status.ProtoReflect()
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		if m, listed := ofStatus[fields.Get(i).Name()]; listed {
			m.write(w, "", number(message.Get(fields.Get(i))))
		}
	}
	for _, m := range ofRuntime {
		sample := []runtime.Sample{{Name: m.source}}
		runtime.Read(sample)
		m.write(w, "", float64(sample[0].Value.Uint64()))
	}
}

func number(value protoreflect.Value) float64 {
	switch v := value.Interface().(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
		return 0
	}
	return float64(value.Int())
}

func (m metric) write(w io.Writer, labels string, value float64) {
	kind := "gauge"
	if strings.HasSuffix(m.name, "_total") {
		kind = "counter"
	}
	fmt.Fprintf(w, "# HELP burble_%[1]s %[2]s\n# TYPE burble_%[1]s %[3]s\nburble_%[1]s%[4]s %[5]s\n",
		m.name, m.help, kind, labels, strconv.FormatFloat(value/cmp.Or(m.unit, 1), 'f', -1, 64))
}
