package audiofile

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each command line comes with the frames of padding that its file may add, for want of a way to state its length.
var encoders = map[string]int64{
	"sox -b 8 -e unsigned out.wav": 0, "sox -b 16 out.wav": 0, "sox -b 24 out.wav": 0, "sox -b 32 -e signed out.wav": 0,
	"sox -b 32 -e float out.wav": 0, "sox -b 64 -e float out.wav": 0, "sox -e mu-law out.wav": 0, "sox -b 16 -B out.wav": 0,
	"sox -b 16 out.aiff": 0, "sox -b 24 out.aifc": 0, "sox -b 16 -t aiff -": 0, "sox -b 24 out.flac": 0, "sox out.ogg": 0,
	"sox out.mp3": 3000, "sox -C -4.2 out.mp3": 3000, "sox -r 22050 out.mp3": 6000,

	"ffmpeg -c:a pcm_u8 out.wav": 0, "ffmpeg out.wav": 0, "ffmpeg -c:a pcm_s24le out.wav": 0, "ffmpeg -c:a pcm_s32le out.wav": 0,
	"ffmpeg -c:a pcm_f32le out.wav": 0, "ffmpeg -c:a pcm_f64le out.wav": 0, "ffmpeg -c:a adpcm_ms out.wav": 1200,
	"ffmpeg -rf64 always out.wav": 0, "ffmpeg -f wav -": 0, "ffmpeg -rf64 always -f wav -": 0, "ffmpeg -ar 96000 out.wav": 0,
	"ffmpeg out.w64": 2, "ffmpeg out.aiff": 0, "ffmpeg out.flac": 0, "ffmpeg -f flac -": 0, "ffmpeg out.ogg": 0, "ffmpeg out.opus": 0,
	"ffmpeg out.mp3": 0, "ffmpeg -q:a 2 out.mp3": 0, "ffmpeg -q:a 2 -f mp3 -": 3000,
}

func TestFilesFromOtherPrograms(t *testing.T) {
	wav := floatWAV(44100, 2, interleave(sine(44100, 44100, 1000, 0.5), sine(44100, 44100, 440, 0.25)))
	for line, padding := range encoders {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			sound, err := loadBytes(newStore(t, true), encode(t, wav, line), Use{})
			if err != nil {
				t.Fatal(err)
			}
			if sound.Channels != 2 || sound.Frames < 48000 || sound.Frames > 48000+padding {
				t.Fatalf("got %d channels of %d frames", sound.Channels, sound.Frames)
			}
			tolerance := 0.02
			if strings.Contains(line, "mp3") { // at a constant bit rate, LAME turns the level down by 5%
				tolerance = 0.06
			}
			for channel, tone := range []struct{ freq, level float64 }{{1000, 0.5}, {440, 0.25}} {
				// Over this half second, a tone that is 0.7 Hz off reads 8% low.
				level := amplitudeAt(middle(channelOf(sound, channel)), 48000, tone.freq)
				if math.Abs(level/tone.level-1) > tolerance {
					t.Errorf("%v Hz is at %.4f, want %v", tone.freq, level, tone.level)
				}
			}
			if miss := largestDifference(middle(channelOf(sound, 0)[:48000]), middle(sine(48000, 48000, 1000, 0.5))); padding == 0 && miss > 0.05 {
				t.Errorf("the sound is early or late: off by %.3f", miss)
			}
		})
	}
}

// The first frames' bit rate would make the file seem far shorter, or far longer, than it is.
func TestVariableRateMP3WithoutATagKeepsItsLength(t *testing.T) {
	loud, quiet := noise(44100), make([]float32, 3*44100)
	for _, samples := range [][]float32{slices.Concat(loud, quiet, loud), slices.Concat(quiet, loud, loud)} {
		file := encode(t, floatWAV(44100, 1, samples), "ffmpeg -q:a 0 -write_xing 0 -id3v2_version 0 out.mp3")
		for _, file := range [][]byte{file, slices.Concat([]byte("rubbish"), file, []byte("TAG"), make([]byte, 125))} {
			_, got, err := decodeAll(file)
			if err != nil || len(got) < len(samples) || len(got) > len(samples)+2304 || slices.Max(got[len(samples)-100:]) < 0.2 {
				t.Errorf("got %d frames of %d, error %v", len(got), len(samples), err)
			}
		}
	}
}

func TestJoinedMP3sPlayToTheEnd(t *testing.T) {
	file := encode(t, floatWAV(44100, 1, noise(44100)), "ffmpeg out.mp3")
	if _, got, err := decodeAll(slices.Concat(file, file)); err != nil || len(got) < 2*44100 {
		t.Errorf("got %d frames, error %v", len(got), err)
	}
}

func TestFilesCutShort(t *testing.T) {
	wav := floatWAV(48000, 1, noise(100000))
	for _, name := range []string{"out.aiff", "out.flac", "out.ogg", "out.opus", "out.mp3"} {
		file := encode(t, wav, "ffmpeg "+name)
		for _, how := range []Use{{}, {Rare: true}} {
			_, err := loadBytes(newStore(t, false), file[:len(file)*3/4], how)
			wantError(t, err, "cut short")
		}
	}
	_, _, err := decodeAll(bytes.Repeat([]byte("Not a sound at all. "), 100))
	wantError(t, err, "not a sound file")
}

func TestLoopTags(t *testing.T) {
	wav := floatWAV(48000, 1, noise(20000))
	for line, want := range map[string]span{
		"ffmpeg -metadata LOOPSTART=1000 -metadata LOOPLENGTH=5000 out.ogg":           {1000, 6000},
		"ffmpeg -metadata loop_start=1000 -metadata loop_end=5000 out.flac":           {1000, 5000},
		"ffmpeg -metadata LoopStart=3000 out.opus":                                    {3000, 20000},
		"ffmpeg -ar 16000 -metadata LOOPSTART=3000 -metadata LOOPLENGTH=600 out.opus": {3000, 3600},
		"ffmpeg -metadata LOOPSTART=soon out.ogg":                                     {0, 20000},
	} {
		sound := must(loadBytes(newStore(t, true), encode(t, wav, line), Use{Loop: true}))
		if got := (span{sound.LoopStart, sound.LoopEnd}); got != want {
			t.Errorf("%s: got loop %v, want %v", line, got, want)
		}
	}
}

func TestAIFFSustainLoop(t *testing.T) {
	file := encode(t, floatWAV(48000, 1, noise(1000)), "ffmpeg out.aiff")
	markers := "MARK\x00\x00\x00\x12" + "\x00\x02" + "\x00\x01\x00\x00\x00\x64\x00\x00" + "\x00\x02\x00\x00\x03\x00\x00\x00"
	instrument := "INST\x00\x00\x00\x14" + "\x3c\x00\x00\x7f\x01\x7f\x00\x00" + "\x00\x01\x00\x01\x00\x02" + "\x00\x00\x00\x00\x00\x00"
	file = append(file, markers+instrument...)
	be.PutUint32(file[4:], uint32(len(file)-8))
	if sound := must(loadBytes(newStore(t, true), file, Use{Loop: true})); sound.LoopStart != 100 || sound.LoopEnd != 768 {
		t.Errorf("got a loop from %d to %d", sound.LoopStart, sound.LoopEnd)
	}
}

func TestSurroundFormatsKeepTheirSides(t *testing.T) {
	silent, tone := make([]float32, 24000), sine(24000, 48000, 1000, 0.5)
	wav := riff(extensible(tagFloat, 6, 32, 0x3F), chunk("data", pack(interleave(silent, tone, silent, silent, silent, silent))))
	for _, name := range []string{"out.flac", "out.ogg", "out.opus"} {
		sound := must(loadBytes(newStore(t, true), encode(t, wav, "ffmpeg "+name), Use{}))
		if left, right := amplitudeAt(channelOf(sound, 0), 48000, 1000), amplitudeAt(channelOf(sound, 1), 48000, 1000); left > 0.01 || math.Abs(right-0.5) > 0.02 {
			t.Errorf("%s: the front right channel is at %.3f on the left and %.3f on the right", name, left, right)
		}
	}
}

func TestPagesDoNotDependOnTheirOrder(t *testing.T) {
	samples := noise(2*runSize + 30000)
	for i := range samples { // swells make an encoder change its block sizes and modes
		samples[i] *= float32(i%9000) / 9000
	}
	for line, rate := range map[string]int{
		"ffmpeg out.wav": 44100, "ffmpeg out.flac": 48000, "ffmpeg out.ogg": 44100, "ffmpeg out.mp3": 44100, "ffmpeg -b:a 16k out.mp3": 24000,
		"ffmpeg -compression_level 0 -b:a 12k -application voip out.opus": 48000,
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			file := encode(t, floatWAV(rate, 1, samples), line)
			want := channelOf(must(loadBytes(newStore(t, true), file, Use{Rare: true, Loop: true})), 0)
			sound := must(loadBytes(newStore(t, true), file, Use{Rare: true, Loop: true}))
			last := len(sound.stream.slots) - 1
			for _, index := range append([]int{last, last - 1}, rand.New(rand.NewPCG(3, 4)).Perm(last)[:25]...) {
				page := sound.Page(int64(index) * pageFrames)
				if !slices.Equal(page.Data[0], want[page.First:][:len(page.Data[0])]) {
					t.Errorf("page %d differs", index)
				}
			}
		})
	}
}

func TestMissingLibraryNamesWhatToInstall(t *testing.T) {
	dir := t.TempDir()
	_, err := loadLibrary([]string{dir + "/absent"})
	wantError(t, err, installAdvice())
	writeFile(t, dir, "broken", []byte("not a library"))
	_, err = loadLibrary([]string{dir + "/broken"})
	wantError(t, err, "broken is there, but does not load")
}
