#!/bin/sh
# Generates this package with protoc and the plugins that go.mod pins.
set -eu
cd "$(dirname "$0")/../.."

protoc \
  --plugin=protoc-gen-go="$(go tool -n protoc-gen-go)" \
  --plugin=protoc-gen-go-grpc="$(go tool -n protoc-gen-go-grpc)" \
  --go_out=. --go_opt=paths=source_relative \
  --go-grpc_out=. --go-grpc_opt=paths=source_relative \
  burble/v1/*.proto

# The plugins record protoc's version, which would make the output differ from machine to machine.
for file in burble/v1/*.pb.go; do
  grep -Ev '^//[[:space:]-]+protoc +' "$file" >"$file.tmp"
  mv "$file.tmp" "$file"
done
