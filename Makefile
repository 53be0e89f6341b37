# TAGS=portaudio adds the PortAudio output, which needs cgo and PortAudio's headers.
TAGS ?=
TESTFLAGS ?=

PORTAUDIO = $(shell pkg-config --exists portaudio-2.0 2>/dev/null && echo yes)

.PHONY: build demo shmup runner test test-race test-installed dist api lint lint-sdks lint-editors lint-web web generate fuzz bench soak recordings

build:
	go build -tags '$(TAGS)' -o bin/ ./cmd/...

demo:
	go run -tags '$(TAGS)' ./cmd/burble demo

# SHMUPFLAGS='--song FILE' plays your own song.
shmup:
	go build -tags '$(TAGS)' -o bin/ ./cmd/burble ./games/shmup
	bin/shmup $(SHMUPFLAGS)

# Needs LÖVE. BURBLE_OSC=HOST:PORT uses a daemon that is running.
runner: build
	games/runner/run.sh

# Many tests wait for a clock, so more packages run at once than there are cores. Vetting is left to `lint`.
test:
	go test -p 4 -vet=off -tags '$(TAGS)' $(TESTFLAGS) ./...

# The detector slows rendering tenfold, so this takes the tests in which goroutines meet.
# Oto's is left out for a race inside its PulseAudio client, which reads its error without a lock.
test-race:
	.ci/race -p 3 $(TESTFLAGS) -skip 'OtoSurvives|QuickStartCompiles' ./engine/output ./engine/internal/control ./engine/internal/ring \
		./cmd/internal/lsp ./cmd/internal/metrics ./cmd/internal/osc ./cmd/internal/rpc ./cmd/internal/studio ./sdk
	.ci/race $(TESTFLAGS) -run 'Threads|Live|Sessions|AReplay|NotFlushed|Inspection|GoesAway' ./engine ./engine/internal/audiofile ./engine/internal/render
	.ci/race $(TESTFLAGS) -run 'Goroutine|ServerDies|Saving|Subscriptions|Session|Lease|Recording|AnUpload|OSCFlood|Metrics' ./cmd/internal/daemon

# Six archives in dist/, or fewer with PLATFORMS=linux/amd64. VERSION=v1.2.0 names them.
dist:
	go run ./internal/dist -version '$(VERSION)' $(PLATFORMS)

# Uses those archives, and a clone, as docs/installing.md says.
test-installed: dist
	go test -tags installed -count=1 $(TESTFLAGS) ./internal/dist

# Rewrites the lists of what a release promises.
api:
	go test -count=1 -run 'API$$' ./internal/api ./cmd/burble ./games/shmup -rewrite-api

lint: lint-sdks lint-editors lint-web
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}/*.go' ./...)) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet -tags installed ./...
	go tool staticcheck -tags installed ./...
	$(if $(PORTAUDIO),go vet -tags portaudio ./engine/output)
	$(if $(PORTAUDIO),go tool staticcheck -tags portaudio ./engine/output)
	flake8 --max-line-length 120 --extend-ignore E203 engine/bench
	mypy --disallow-untyped-defs --cache-dir /dev/null engine/bench

# Also installs the tokenizer that the grammar's test needs.
WEB = cmd/internal/studio/web

$(WEB)/node_modules: $(WEB)/package-lock.json
	cd $(WEB) && npm ci && touch node_modules

# The Studio's page. Its bundle is committed, so only changing the page needs Node.
web: $(WEB)/node_modules
	cd $(WEB) && npm run build

lint-web: $(WEB)/node_modules
	cd $(WEB) && npm run lint

lint-editors:
	cd editors/vscode && npm ci && npm run lint
	luacheck -q --std luajit --globals vim --max-line-length 140 cmd/burble/testdata/neovim.lua

STRICT = -Wall -Wextra -Werror -pedantic -Wconversion -Wshadow -Isdk/c sdk/scenarios/testdata/driver.c

lint-sdks:
	luacheck -q --std luajit --max-line-length 140 sdk
	luacheck -q --std luajit+love --max-line-length 140 games/runner
	gcc -std=c99 -fsyntax-only $(STRICT)
	g++ -std=c++11 -xc++ -fsyntax-only $(STRICT)
	mkdir -p bin/lint
	x86_64-w64-mingw32-gcc -std=c99 -o bin/lint/driver.exe $(STRICT) -lws2_32
	cppcheck -q --error-exitcode=1 --enable=warning,performance,portability -Isdk/c sdk/scenarios/testdata/driver.c
	mcs -warn:4 -warnaserror -langversion:6 -out:bin/lint/Driver.exe sdk/csharp/Burble.cs sdk/scenarios/testdata/Driver.cs
	shellcheck games/runner/run.sh
	rm -r bin/lint

# The kernels, the gRPC code (needs protoc), the unit reference and the Studio's bundle.
generate: web
	go generate ./...

# Each fuzz target in turn. FUZZ=MIDI picks some by name. A finding lands in its package's testdata/fuzz: commit it with the fix.
FUZZTIME ?= 5m
FUZZ ?= .
fuzz:
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' cmd engine | grep -E '$(FUZZ)' | while IFS=': ' read -r file _ name; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 200x $(TESTFLAGS) || exit; done

# The race and its chart (needs supercollider-server, faust and g++), then the rest of docs/performance.md.
RACE ?= --voices 512 16 1
bench: build
	python3 -B engine/bench/report.py bin/burble docs/images/race.svg $(RACE)
	go test -run '^$$' -bench 'Workloads|Growth|Variants' ./engine/internal/render
	go test -run '^$$' -bench 'Virtual|Tail' -benchtime 7500x ./engine/internal/render
	go test -run '^$$' -p 1 -bench 'Scene|Memory|Units|CostTable|Instruments' -benchtime 1x ./engine/bench ./engine/internal/unit ./patches
	go test -run '^$$' -p 1 -bench 'Project|Analyze|ThousandMoves' ./engine/internal/compile ./engine/analysis ./sdk
	go test -run '^$$' -bench 'ToSound|LaunchToReady|BusOnset' -benchtime 30x ./cmd/internal/daemon
	go test -run '^$$' -bench 'Idle|Bullets|Intake|Upload' -benchtime 5x ./cmd/internal/daemon
	go test -run '^$$' -bench 'EditToSound|PageResponse' -benchtime 50x ./cmd/internal/studio/browsertest
	go test -run '^$$' -bench PageCost -benchtime 5x ./cmd/internal/studio/browsertest

# A live daemon under churn (needs pulseaudio), then a day rendered offline. SOAK=2m is a quick look.
SOAK ?= 30m
soak:
	go test ./cmd/internal/daemon -run '^$$' -bench Soak -benchtime 1x -timeout 0 -soak $(SOAK)
	go test ./cmd/internal/bounce -run '^$$' -bench Day -benchtime 1x -timeout 0

# The examples' WAV files (needs sox). The arguments are an event, its seconds, a sample rate and a folder.
record = for take in 1 2 3; do \
	echo '0 play $(1)' | bin/burble render patches/examples/testdata/recordings.burble --score /dev/stdin \
		--seconds $(2) --seed $$take -o bin/take.wav && \
	sox -D bin/take.wav -b 16 patches/examples/$(4)/$$take.wav remix 1 rate $(3) fade t 0 $(2) 0.05 norm -6 || exit; done

recordings: build
	$(call record,stone,0.2,24k,footsteps/stone)
	$(call record,gravel,0.3,24k,footsteps/gravel)
	$(call record,wood,0.3,24k,footsteps/wood)
	$(call record,line,1.25,16k,dialogue/lines)
