package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
)

// Logger returns the log that a daemon with this config writes.
func (c Config) Logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogJSON {
		return slog.New(slog.NewJSONHandler(c.Log, options))
	}
	return slog.New(slog.NewTextHandler(c.Log, options))
}

// print writes the faults in patches as `burble check` does, or in a JSON log as one record.
func (d *Daemon) print(level slog.Level, diagnostics string) {
	switch diagnostics = strings.TrimRight(diagnostics, "\n"); {
	case diagnostics == "" || level < d.config.LogLevel:
	case d.config.LogJSON:
		d.log.Log(context.Background(), level, "faults in patches", "diagnostics", diagnostics)
	default:
		fmt.Fprintln(d.config.Log, diagnostics)
	}
}
