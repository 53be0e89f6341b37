// Package burblev1 is the gRPC contract of the Burble daemon, generated from the .proto files
// beside it.
package burblev1

//go:generate sh generate.sh
