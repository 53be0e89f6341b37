package audiofile

import "math"

// A speaker is where a channel is meant to play, numbered like the bits of a WAV's channel mask.
type speaker uint8

const (
	frontLeft speaker = iota
	frontRight
	frontCentre
	lowFrequency
	backLeft
	backRight
	innerLeft
	innerRight
	backCentre
	sideLeft
	sideRight
)

const halfPower = math.Sqrt2 / 2

// stereoGains follows the usual 5.1 downmix: the front pair as it is, the centre and the surrounds 3 dB down, and no
// low-frequency channel. The rows after sideRight are the mask's seven top speakers.
var stereoGains = [...][2]float32{
	frontLeft: {1, 0}, frontRight: {0, 1}, frontCentre: {halfPower, halfPower}, lowFrequency: {0, 0},
	backLeft: {halfPower, 0}, backRight: {0, halfPower}, innerLeft: {0.92, 0.38}, innerRight: {0.38, 0.92},
	backCentre: {0.5, 0.5}, sideLeft: {halfPower, 0}, sideRight: {0, halfPower},
	{0.5, 0.5}, {halfPower, 0}, {0.5, 0.5}, {0, halfPower}, {halfPower, 0}, {0.5, 0.5}, {0, halfPower},
}

// usualSpeakers is the order of FLAC, and of a WAV that does not state one, by number of channels.
var usualSpeakers = map[int][]speaker{
	3: {frontLeft, frontRight, frontCentre},
	4: {frontLeft, frontRight, backLeft, backRight},
	5: {frontLeft, frontRight, frontCentre, backLeft, backRight},
	6: {frontLeft, frontRight, frontCentre, lowFrequency, backLeft, backRight},
	7: {frontLeft, frontRight, frontCentre, lowFrequency, backCentre, sideLeft, sideRight},
	8: {frontLeft, frontRight, frontCentre, lowFrequency, backLeft, backRight, sideLeft, sideRight},
}

func speakersInMask(mask uint32) []speaker {
	var speakers []speaker
	for s := range speaker(len(stereoGains)) {
		if mask>>s&1 != 0 {
			speakers = append(speakers, s)
		}
	}
	return speakers
}

// A downmix holds each channel's gain to the left and to the right.
type downmix [][2]float32

func newDownmix(channels int, speakers []speaker) downmix {
	if len(speakers) < channels {
		speakers = usualSpeakers[channels]
	}
	gains := make(downmix, channels)
	for c := range gains {
		if speakers != nil {
			gains[c] = stereoGains[speakers[c]]
		} else { // a multitrack recording: take it as pairs, and keep the power of one
			gains[c][c%2] = float32(math.Sqrt(2 / float64(channels)))
		}
	}
	return gains
}

func (gains downmix) apply(stereo, interleaved []float32) {
	for i := range len(stereo) / 2 {
		var left, right float32
		for c, x := range interleaved[i*len(gains):][:len(gains)] {
			left += x * gains[c][0]
			right += x * gains[c][1]
		}
		stereo[2*i], stereo[2*i+1] = left, right
	}
}
