package survey

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"burble/engine/analysis"
)

// A mark is a labelled stretch of a song, or an instant.
type mark struct {
	start, end float64
	label      string
}

type marks []mark

// chooseMarks merges some kinds of mark, in order of time.
func chooseMarks(song *analysis.Song, kinds []string) (all marks, err error) {
	instants := func(times []float64, label func(i int) string) {
		for i, t := range times {
			all = append(all, mark{t, t, label(i)})
		}
	}
	for _, kind := range kinds {
		band := slices.IndexFunc(song.Bands, func(b analysis.BandResult) bool { return b.Name == kind })
		switch {
		case band >= 0:
			instants(song.Bands[band].Onsets, func(int) string { return kind })
		case strings.EqualFold(kind, "segments"):
			for _, s := range song.Segments {
				all = append(all, mark{s.Start, s.End, s.Label})
			}
		case strings.EqualFold(kind, "beats"):
			instants(song.Beats, func(i int) string {
				bar, place := song.BarOf(i)
				return fmt.Sprintf("%d:%d", bar+1, place+1)
			})
		case strings.EqualFold(kind, "downbeats"):
			instants(song.Downbeats, func(i int) string { return fmt.Sprint("bar ", i+1) })
		case strings.EqualFold(kind, "onsets"):
			instants(song.Onsets, func(int) string { return "onset" })
		default:
			names := "segments, beats, downbeats, onsets"
			for _, b := range song.Bands {
				names += ", " + b.Name
			}
			return nil, fmt.Errorf("--marks: there are no %q; choose from %s", kind, names)
		}
	}
	slices.SortStableFunc(all, func(a, b mark) int { return cmp.Compare(a.start, b.start) })
	return all, nil
}

// writeAudacity writes a label track: start, end and text, between tabs.
func (all marks) writeAudacity(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, m := range all {
		fmt.Fprintf(out, "%.6f\t%.6f\t%s\n", m.start, m.end, m.label)
	}
	return out.Flush()
}

// writeSonicVisualiser writes a layer of time instants as CSV, with each segment at its start. Its importer takes a
// column for times only if they strictly rise, so marks that coincide share a line.
func (all marks) writeSonicVisualiser(w io.Writer) error {
	out, label := bufio.NewWriter(w), ""
	for i, m := range all {
		if label += " " + m.label; i+1 == len(all) || all[i+1].start > m.start {
			fmt.Fprintf(out, "%.6f,%s\n", m.start, label[1:])
			label = ""
		}
	}
	return out.Flush()
}
