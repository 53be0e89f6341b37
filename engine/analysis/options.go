package analysis

import (
	"cmp"
	"errors"
	"fmt"
)

const (
	longestSong = 4 * 3600 // seconds

	slowest, fastest           = 30, 320 // beats a minute
	usualSlowest, usualFastest = 45, 215
	mostBeatsInBar             = 16
)

// Options steer Analyze. The zero value suits most songs.
type Options struct {
	// Bands are up to 16 ranges to follow. With none, they are low (20 to 200 Hz), mid (to 4 kHz) and high (to 20 kHz).
	Bands []Band
	// Sensitivity is that of the overall onsets, as in a Band.
	Sensitivity float64

	// MinBPM and MaxBPM bound the tempo that is looked for, within 30 to 320. They default to 45 and 215.
	MinBPM, MaxBPM float64
	// TempoFactor is 0.5 to halve the tempo that is found, or 2 to double it.
	TempoFactor float64
	// Meter is the number of beats in a bar, from 2 to 16, if it is known.
	Meter int

	// MaxSeconds refuses a longer song before it is decoded. It is 4 hours by default, and at most.
	MaxSeconds float64
	// CacheDir, if set, is a folder in which results are kept by the song's content. It is made if need be.
	CacheDir string
	// Progress, if set, is called often with the share of the work that is done, on the goroutine of Analyze.
	Progress func(done float64)
}

// Validate reports what Analyze would find wrong with the options.
func (o Options) Validate() error {
	_, err := o.settle()
	return err
}

// settle checks the options, and fills in their defaults.
func (o Options) settle() (settled Options, err error) {
	o.MinBPM = cmp.Or(o.MinBPM, min(usualSlowest, max(cmp.Or(o.MaxBPM, fastest)/2, slowest)))
	o.MaxBPM = cmp.Or(o.MaxBPM, max(usualFastest, min(o.MinBPM*2, fastest)))
	o.TempoFactor, o.Sensitivity = cmp.Or(o.TempoFactor, 1), cmp.Or(o.Sensitivity, 1)
	o.MaxSeconds = min(cmp.Or(o.MaxSeconds, longestSong), longestSong)
	switch {
	case !(o.MinBPM >= slowest && o.MaxBPM <= fastest && o.MinBPM <= o.MaxBPM):
		return o, fmt.Errorf("the tempo range must run upwards, within %d to %d beats a minute", slowest, fastest)
	case o.TempoFactor != 0.5 && o.TempoFactor != 1 && o.TempoFactor != 2:
		return o, errors.New("the tempo factor must be 0.5, 1 or 2")
	case o.Meter != 0 && (o.Meter < 2 || o.Meter > mostBeatsInBar):
		return o, fmt.Errorf("the meter must be from 2 to %d beats in a bar", mostBeatsInBar)
	case !(o.Sensitivity >= leastSensitivity && o.Sensitivity <= mostSensitivity):
		return o, fmt.Errorf("the sensitivity must be from %g to %d", leastSensitivity, mostSensitivity)
	case !(o.MaxSeconds > 0):
		return o, errors.New("the length limit must be above 0")
	}
	if o.Progress == nil {
		o.Progress = func(float64) {}
	}
	o.Bands, err = settleBands(o.Bands)
	return o, err
}
