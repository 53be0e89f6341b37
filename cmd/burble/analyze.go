package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"burble/cmd/internal/survey"
	"burble/engine"
	"burble/engine/analysis"
)

type analyzeCmd struct {
	Song string `arg:"" help:"A WAV, Ogg Vorbis, Opus, MP3, FLAC or AIFF file."`

	Band        []string `sep:"none" placeholder:"NAME=LOW..HIGH[:SENSITIVITY]" help:"A band to follow, in Hz or notes, in place of low, mid and high. Repeat it for more."`
	Sensitivity float64  `default:"1" placeholder:"N" help:"Of the overall onsets, from 0.1 to 10. Higher finds more."`
	Tempo       string   `placeholder:"half|double|MIN..MAX" help:"Halve or double the tempo that is found, or give its range in beats a minute."`
	Meter       string   `placeholder:"N" help:"The beats in a bar, if you know them: 3, or 3/4."`

	Output          string   `short:"o" placeholder:"FILE.json" help:"Write the JSON here, and not to standard output."`
	Plot            string   `placeholder:"FILE.png" help:"Draw the results over a spectrogram."`
	From            float64  `placeholder:"SECONDS" help:"Where the plot starts."`
	To              float64  `placeholder:"SECONDS" help:"Where the plot ends."`
	Click           string   `placeholder:"FILE.wav" help:"Write the song with a click on each beat, higher on downbeats."`
	Audacity        string   `placeholder:"FILE.txt" help:"Write labels for Audacity."`
	SonicVisualiser string   `placeholder:"FILE.csv" help:"Write labels for Sonic Visualiser."`
	Marks           []string `default:"segments,beats" placeholder:"KIND" help:"What to label: segments, beats, downbeats, onsets or a band's name (default ${default})."`

	Cache   string `env:"BURBLE_CACHE" placeholder:"DIR" help:"Where results are kept. The default is burble in the user's cache folder."`
	NoCache bool   `help:"Neither read nor write the cache."`
}

func (*analyzeCmd) Help() string {
	return `Prints JSON with the song's onsets, tempo, beats, bars, key, segments and curves.

Examples:

  burble analyze song.ogg --plot song.png --click check.wav -o song.json
  burble analyze song.mp3 --band kick=40..120Hz --band lead=C4..B5:1.5 --tempo 60..100`
}

func (a *analyzeCmd) Validate() error {
	if !(a.From >= 0 && (a.To == 0 || a.To > a.From)) {
		return errors.New("--from must be 0 or more, and --to later than it")
	}
	for _, path := range a.job().Outputs() {
		if engine.IsPatch(path) || path != a.Click && engine.IsAsset(path) {
			return fmt.Errorf("%s is the name of a patch or a sound, which this output is not", path)
		}
	}
	if engine.IsAsset(a.Click) && !strings.EqualFold(filepath.Ext(a.Click), ".wav") {
		return errors.New("--click writes a WAV file, so end its name in .wav")
	}
	_, err := a.options()
	return err
}

func (a *analyzeCmd) options() (o analysis.Options, err error) {
	for _, text := range a.Band {
		band, err := analysis.ParseBand(text)
		if err != nil {
			return o, err
		}
		o.Bands = append(o.Bands, band)
	}
	if o.Sensitivity = a.Sensitivity; a.Sensitivity == 0 {
		return o, errors.New("--sensitivity must be from 0.1 to 10")
	}
	if a.Meter != "" {
		if o.Meter, err = strconv.Atoi(strings.TrimSuffix(a.Meter, "/4")); err != nil {
			return o, errors.New("--meter takes the number of beats that you would tap in a bar, such as 3 or 3/4")
		}
	}
	switch tempo := strings.ToLower(a.Tempo); tempo {
	case "":
	case "half":
		o.TempoFactor = 0.5
	case "double":
		o.TempoFactor = 2
	default:
		low, high, _ := strings.Cut(strings.NewReplacer("bpm", "", " ", "").Replace(tempo), "..")
		var lowErr, highErr error
		o.MinBPM, lowErr = strconv.ParseFloat(low, 64)
		if o.MaxBPM, highErr = strconv.ParseFloat(high, 64); lowErr != nil || highErr != nil {
			return o, errors.New("--tempo takes half, double, or a range such as 80..140")
		}
	}
	o.CacheDir = a.cacheDir()
	return o, o.Validate()
}

func (a *analyzeCmd) cacheDir() string {
	home, err := os.UserCacheDir()
	switch {
	case a.NoCache || a.Cache == "" && err != nil:
		return ""
	case a.Cache != "":
		return a.Cache
	}
	return filepath.Join(home, "burble")
}

// analysisCache is the cache of the commands that play a project's songs.
func analysisCache() string { return (&analyzeCmd{Cache: os.Getenv("BURBLE_CACHE")}).cacheDir() }

func (a *analyzeCmd) job() survey.Job {
	return survey.Job{
		Song: a.Song, JSON: a.Output, Plot: a.Plot, Click: a.Click, Audacity: a.Audacity, SonicVisualiser: a.SonicVisualiser,
		Marks: a.Marks, From: a.From, To: a.To,
	}
}

func (a *analyzeCmd) Run(ctx context.Context, c console) (err error) {
	// The collector can rest during a short song, and must be prompt during a long one.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(120 << 20))
	job := a.job()
	job.Out, job.Log = c.out, c.err
	if job.Options, err = a.options(); err != nil {
		return err
	}
	return survey.Run(ctx, job)
}
