# TAGS=portaudio adds the PortAudio output, which needs cgo and PortAudio's headers.
TAGS ?=
TESTFLAGS ?=

PORTAUDIO = $(shell pkg-config --exists portaudio-2.0 2>/dev/null && echo yes)

.PHONY: build demo test lint generate bench

build:
	go build -tags '$(TAGS)' -o bin/ ./cmd/...

demo:
	go run -tags '$(TAGS)' ./cmd/burble demo

test:
	go test -tags '$(TAGS)' $(TESTFLAGS) ./...

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...
	$(if $(PORTAUDIO),go vet -tags portaudio ./engine/output)
	$(if $(PORTAUDIO),go tool staticcheck -tags portaudio ./engine/output)
	flake8 --max-line-length 120 --extend-ignore E203 engine/bench
	mypy --disallow-untyped-defs --cache-dir /dev/null engine/bench

# The kernels, the gRPC code (needs protoc) and the unit reference.
generate:
	go generate ./...

bench:
	go test -tags '$(TAGS)' -run '^$$' -bench . ./...
