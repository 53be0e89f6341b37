// Shmup is a shoot 'em up whose level is made from a song. docs/shmup.md is its manual.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"burble/games/shmup/internal/level"
	"burble/games/shmup/internal/screen"
	"burble/games/shmup/internal/sound"
	"burble/internal/access"
	"burble/sdk"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("shmup: ")

	var settings screen.Settings
	song := flag.String("song", "", "play this sound `file` in place of the built-in soundtrack")
	flag.TextVar(&settings.Difficulty, "difficulty", level.Normal, "`easy`, normal or hard")
	flag.Int64Var(&settings.Seed, "seed", 1, "the same song, difficulty and `number` give the same level")
	var daemon sdk.Options
	flag.StringVar(&daemon.Address, "grpc", "", "use the daemon at this `address`, and start none (default $BURBLE_GRPC)")
	flag.Func("token-file", "read that daemon's token from this `file` (default the text of $BURBLE_TOKEN)", func(path string) (err error) {
		daemon.Token, err = access.ReadToken(path)
		return err
	})
	flag.Func("tls-ca", "speak TLS to it, and trust the certificates in this `file` (default $BURBLE_TLS_CA)", func(path string) (err error) {
		daemon.TLS, err = access.Trusting(path)
		return err
	})
	flag.BoolVar(&settings.Autoplay, "autoplay", false, "skip the menu, let a bot play the song, and exit")
	onlyLevel := flag.Bool("level", false, "open no window, and print the level as JSON")
	flag.StringVar(&settings.Scores, "scores", "", "keep the high scores in this `folder` (default burble/shmup in the user's settings)")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "shmup: unexpected %q; a song goes after --song\n", flag.Arg(0))
		os.Exit(2)
	}

	var err error
	if *onlyLevel {
		err = printLevel(*song, daemon, settings)
	} else {
		err = play(*song, daemon, settings)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func printLevel(song string, daemon sdk.Options, settings screen.Settings) error {
	track := sound.Soundtrack()
	if song != "" {
		daemon.Launch = &sdk.Launch{Flags: []string{"--output", "null"}}
		audio := sdk.Connect(daemon)
		defer audio.Close()
		var err error
		if track, err = load(audio, song); err != nil {
			return err
		}
	}
	return json.NewEncoder(os.Stdout).Encode(level.Build(track.Song, settings.Difficulty, settings.Seed))
}

func play(song string, daemon sdk.Options, settings screen.Settings) (err error) {
	if settings.Scores == "" {
		folder, err := os.UserConfigDir()
		if err != nil && !settings.Autoplay {
			return fmt.Errorf("%w; name a folder for the high scores with --scores", err)
		}
		settings.Scores = filepath.Join(folder, "burble", "shmup")
	}
	daemon.Launch = &sdk.Launch{}
	audio := sdk.Connect(daemon)
	defer audio.Close()
	if song != "" {
		if settings.Song, err = load(audio, song); err != nil {
			return err
		}
	}
	return screen.Run(audio, settings)
}

func load(audio *sdk.Client, song string) (*sound.Track, error) {
	file, err := os.Open(song)
	if err != nil {
		return nil, err
	}
	return sound.Load(context.Background(), audio, file)
}
