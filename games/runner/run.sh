#!/bin/sh
# Starts the game, and beside it a daemon on a free port unless BURBLE_OSC names one. Arguments go to `burble serve`.
set -eu
cd "$(dirname "$0")/../.."

if [ -z "${BURBLE_OSC:-}" ]; then
	scratch=$(mktemp -d)
	mkfifo "$scratch/ready"
	bin/burble serve patches/examples/platformer --osc 0 --grpc 0 "$@" >"$scratch/ready" &
	daemon=$!
	trap 'kill "$daemon" 2>/dev/null; rm -r "$scratch"' EXIT
	trap 'exit 1' HUP INT TERM
	if read -r _ osc _ <"$scratch/ready"; then
		export BURBLE_OSC="${osc#osc=}"
	fi
fi
love games/runner
