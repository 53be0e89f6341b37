package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
)

// longestMessage leaves room for the largest patch, however much of it JSON must escape.
const longestMessage = 64 << 20

// The error codes of JSON-RPC and the protocol.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	notInitialized = -32002
	requestFailed  = -32803
)

// request is a message from the editor. A notification has no ID.
type request struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
}

type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// object is a JSON object that is only sent.
type object = map[string]any

// readMessage returns the body of the next message, or io.EOF if there are no more.
func readMessage(in *bufio.Reader) ([]byte, error) {
	header, err := textproto.NewReader(in).ReadMIMEHeader()
	if errors.Is(err, io.EOF) && len(header) == 0 {
		return nil, io.EOF
	}
	length, badLength := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	switch {
	case err != nil || badLength != nil:
		return nil, errors.New("this is not the Language Server Protocol: an editor runs `burble lsp`, as docs/editors.md shows")
	case length > longestMessage:
		return nil, fmt.Errorf("a message is larger than the limit of %d MB", longestMessage>>20)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in, body); err != nil {
		return nil, errors.New("the editor's last message was cut short")
	}
	return body, nil
}

func writeMessage(out io.Writer, message object) error {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}
