package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"burble/engine"
	"burble/engine/analysis"
	"burble/internal/measure"
)

func upload(t *testing.T, s *engine.Session, name string, file []byte) *analysis.Song {
	t.Helper()
	song, err := s.Upload(t.Context(), name, bytes.NewReader(file), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return song
}

func TestAnUploadIsItsSessionsAndGoesWithIt(t *testing.T) {
	t.Parallel()
	e := running(t, "", engine.Options{Offline: true})
	s, _ := e.Open()
	held := weak.Make(upload(t, s, "mine", songFile()))
	tell(t, s, 0, "start m song name=mine", "subscribe f m features")
	tell(t, e.Shared(), 0, "start m song name=mine")
	wantSong(t, listen(e, 1), 0)
	if got := news(e.Shared()); got != "started m, error m, ended m" {
		t.Errorf("another session heard %s", got)
	}
	s.Discard("mine")
	tell(t, s, engine.Now, "set m name=wrong")
	wantSong(t, listen(e, 1), songRate)
	upload(t, s, "other", shortSong())
	s.Close()
	listen(e, 0.1)
	if runtime.GC(); held.Value() != nil || e.Status().UploadBytes != 0 {
		t.Errorf("%d bytes are left, and the analysis is freed: %v", e.Status().UploadBytes, held.Value() == nil)
	}
	if _, err := s.Upload(t.Context(), "late", bytes.NewReader(shortSong()), analysis.Options{}); err == nil {
		t.Error("a closed session took an upload")
	}
}

func TestTheLibrarysSongMufflesAndFinishes(t *testing.T) {
	t.Parallel()
	e := running(t, "", engine.Options{Offline: true})
	upload(t, e.Shared(), "hiss", measure.WAV(measure.Sine(44100, 6, 6000, 0.5)))
	tell(t, e.Shared(), 0, "start m song name=hiss")
	measure.Near(t, "level", listen(e, 1).Between(0.1, 1).Amplitude(6000), 0.5, 0.001)
	tell(t, e.Shared(), engine.Now, "set m muffle=1")
	measure.Within(t, "muffled", listen(e, 1).Between(0.5, 1).Peak(), 0, 0.01)
	if beats := believed(slices.DeleteFunc(e.Shared().Notifications(nil), func(n engine.Notification) bool { return n.Type != engine.Beat }), ""); fmt.Sprint(beats) != "[0 24000 48000 72000]" {
		t.Errorf("a song with no pulse has beats on %v", beats)
	}
	tell(t, e.Shared(), engine.Now, "set m muffle=0", "send m finish 1")
	fade := listen(e, 1.2)
	measure.Near(t, "halfway", fade.Between(0.495, 0.505).Peak(), 0.5*math.Sqrt2/2, 0.01)
	if got := news(e.Shared()); got != "ended m" || fade.Between(1.02, 1.2).Peak() > 1e-4 {
		t.Errorf("after the fade: %s", got)
	}
}

func TestUploadsPastTheLimitsAreRefused(t *testing.T) {
	t.Parallel()
	e := running(t, "", engine.Options{Offline: true})
	refused := func(name string, file io.Reader, want string) {
		t.Helper()
		if _, err := e.Shared().Upload(t.Context(), name, file, analysis.Options{}); !errors.Is(err, engine.ErrUploadLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a limit of %s", err, want)
		}
	}
	refused("endless", rand.NewChaCha8([32]byte{}), "256 MB")
	refused("long", bytes.NewReader(measure.WAV(measure.Sine(1000, 1201, 100, 0.1))), "too long")
	silence := measure.WAV(measure.Sine(songRate, 0.01, 100, 0))
	for i := range 33 {
		upload(t, e.Shared(), fmt.Sprint(i%32), silence)
	}
	refused("more", bytes.NewReader(silence), "32 songs")
	if got := e.Status().UploadBytes; got != int64(32*len(silence)) {
		t.Errorf("%d bytes are held", got)
	}
}

func TestSessionsUploadAndListenWhileItPlays(t *testing.T) {
	t.Parallel()
	e := running(t, "", engine.Options{})
	playing, stop := context.WithCancel(t.Context())
	var card, games sync.WaitGroup
	card.Go(func() {
		for ; playing.Err() == nil; time.Sleep(time.Millisecond) {
			listen(e, 0.002)
		}
	})
	for range 3 {
		games.Go(func() {
			s, _ := e.Open()
			defer s.Close()
			if _, err := s.Upload(playing, "mine", bytes.NewReader(shortSong()), analysis.Options{}); err != nil {
				t.Error(err)
				return
			}
			tell(t, s, engine.Now, "subscribe l bus.master levels", "subscribe f m features", "start m song name=mine")
			for seen := map[engine.NotificationType]bool{}; !seen[engine.Levels] || !seen[engine.Features]; {
				select {
				case <-s.Ready():
				case <-time.After(time.Minute):
					t.Errorf("only %v came", seen)
					return
				}
				for _, n := range s.Notifications(nil) {
					seen[n.Type] = true
				}
			}
		})
	}
	games.Wait()
	stop()
	card.Wait()
}
