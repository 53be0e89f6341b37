package rpc

import (
	"fmt"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxValues is the most params and arguments in a batch. With maxBatch it bounds the memory of a
// decoded request, in which two bytes of the wire can take hundreds.
const maxValues = 1 << 19

// checkBatchSize counts what a SessionRequest or a SendRequest holds, without decoding it.
func checkBatchSize(request []byte) error {
	if len(request) <= 2*maxBatch {
		return nil
	}
	const batchField, messageField = 1, 1
	messages, values := 0, 0
	for number, batch := range parts(request) {
		if number != batchField {
			continue
		}
		for number, message := range parts(batch) {
			if number != messageField {
				continue
			}
			messages++
			for _, verb := range parts(message) {
				for number := range parts(verb) {
					if number > 1 { // the first is a name
						values++
					}
				}
			}
		}
	}
	switch {
	case messages > maxBatch:
		return fmt.Errorf("the batch has %d messages; the limit is %d", messages, maxBatch)
	case values > maxValues:
		return fmt.Errorf("the batch has %d params and arguments; the limit is %d", values, maxValues)
	}
	return nil
}

// parts yields the fields of a message that have a length, up to the first fault.
func parts(message []byte) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for rest := message; len(rest) > 0; {
			number, kind, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			if kind == protowire.BytesType {
				_, _, tag := protowire.ConsumeTag(rest)
				if part, _ := protowire.ConsumeBytes(rest[tag:]); !yield(number, part) {
					return
				}
			}
			rest = rest[size:]
		}
	}
}
