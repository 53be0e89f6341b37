package control

import (
	"cmp"
	"fmt"
)

var markStories = map[string]string{
	markReload:  "the project was reloaded",
	MarkUpload:  "a song was uploaded",
	markStarved: "a streamed file was not ready in time",
	markOmitted: "a message was too long to record",
}

// Doubts lists the reasons why a run may not make the samples of the one that was recorded.
func Doubts(recorded *Recording, run Recording) (doubts []string) {
	add := func(holds bool, format string, args ...any) {
		if holds {
			doubts = append(doubts, fmt.Sprintf(format, args...))
		}
	}
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	add(recorded.Rate != run.Rate, "it was recorded at %d Hz, not %d, so the samples will differ", recorded.Rate, run.Rate)
	add(recorded.Seed != run.Seed, "it was recorded with the seed %d, not %d, so the samples may differ", recorded.Seed, run.Seed)
	add(differ(recorded.Project, run.Project),
		"it was recorded from another project (its hash is %.64q, and this one's %q), so the samples may differ", recorded.Project, run.Project)
	add(differ(recorded.Release, run.Release), "it was recorded by release %.64q, not %q, so the samples may differ", recorded.Release, run.Release)
	add(recorded.Mark != "", "the replay is exact only up to %.3f s, when %s",
		recorded.MarkSeconds, cmp.Or(markStories[recorded.Mark], "there is the mark "+show(recorded.Mark)))
	add(!recorded.Whole, "it was cut off, and says nothing of what came after %.3f s", recorded.Seconds)
	return doubts
}
