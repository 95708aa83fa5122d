package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxLine bounds one message from the client.
const maxLine = 64 << 20

// lines is the server's stdio. It answers a line that is no message by itself,
// where the SDK would end the session, and the games with it.
type lines struct {
	in *bufio.Reader
	// rest is what the SDK has yet to read of a good line.
	rest []byte
	mu   sync.Mutex
	out  io.Writer
}

func (l *lines) Read(p []byte) (int, error) {
	for len(l.rest) == 0 {
		line, err := l.next()
		if len(line) == 0 && err != nil {
			return 0, err
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 && l.accepts(line) {
			l.rest = append(line, '\n')
		}
	}
	n := copy(p, l.rest)
	l.rest = l.rest[n:]
	return n, nil
}

// next returns a line, cut short after maxLine.
func (l *lines) next() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		if piece, err = l.in.ReadSlice('\n'); len(line) <= maxLine {
			line = append(line, piece...)
		}
	}
	return line, err
}

func (l *lines) accepts(line []byte) bool {
	code, why := jsonrpc.CodeInvalidRequest, "this is not one JSON-RPC 2.0 message"
	if len(line) > maxLine {
		why = fmt.Sprintf("the message is above the limit of %d MiB", maxLine>>20)
	} else if !json.Valid(line) {
		code, why = jsonrpc.CodeParseError, "this line is not JSON"
	} else if _, err := jsonrpc.DecodeMessage(line); err == nil {
		return true
	}
	fmt.Fprintf(l, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
	return false
}

func (l *lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.out.Write(p)
}

// Close leaves the streams open, as they are the caller's.
func (*lines) Close() error { return nil }
