// Train makes the weights of the rhythm network, from songs that package compose makes up. It uses no other material.
//
//	go run ./engine/analysis/internal/train -o engine/analysis/internal/rhythm/weights.bin
package main

import (
	"flag"
	"log"
	"math/rand/v2"
	"os"
)

const (
	batch       = 8   // songs in a step
	testSongs   = 100 // are never learned from
	reportEvery = 500 // steps
)

func main() {
	output := flag.String("o", "weights.bin", "the file to write")
	songs := flag.Int("songs", 4000, "how many songs to make up")
	steps := flag.Int("steps", 6000, "how many steps to learn for")
	keep := flag.String("keep", "", "a folder in which to keep the songs' cues for the next run")
	flag.Parse()

	lessons := make([]lesson, testSongs+*songs)
	for seed := range lessons {
		var err error
		if lessons[seed], err = keptLesson(*keep, seed); err != nil {
			log.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	s := newStudent(random)
	for step := 1; step <= *steps; step++ {
		for range batch {
			s.study(lessons[testSongs+random.IntN(*songs)].varied(random))
		}
		s.update(step, *steps)
		if step%reportEvery == 0 || step == *steps {
			log.Printf("step %d: beat and downbeat loss %.4f on songs learned from, %.4f on others",
				step, s.loss(lessons[testSongs:][:min(testSongs, *songs)]), s.loss(lessons[:testSongs]))
			if err := os.WriteFile(*output, s.network.Store(), 0o666); err != nil {
				log.Fatal(err)
			}
		}
	}
}
