// Package wire carries messages between Go and the agent in the game. It is the
// only package that knows they travel over a WebSocket.
package wire

//lint:file-ignore SA1019 The project chose this module. Its successor has the same API.

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"nhooyr.io/websocket"
)

// The largest messages, in bytes. The agent's link.gd has the same limits.
const (
	MaxRequest = 16 << 20
	MaxReply   = 256 << 20
)

// ErrTooLarge refuses a message above [MaxRequest].
var ErrTooLarge = fmt.Errorf("the request is larger than the limit of %d MiB", MaxRequest>>20)

// A Listener waits on a loopback port for the one agent that knows its token.
type Listener struct {
	Port  int
	Token string
	// Messages and Lifeline each deliver one connection.
	Messages chan *Conn
	Lifeline chan *Conn
	server   *http.Server
}

// Listen opens a loopback port, or a free one for 0.
func Listen(port int) (*Listener, error) {
	socket, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	l := &Listener{
		Port:     socket.Addr().(*net.TCPAddr).Port,
		Token:    rand.Text(),
		Messages: make(chan *Conn, 1),
		Lifeline: make(chan *Conn, 1),
	}
	var unclaimed sync.Map // Each path lets one connection through.
	unclaimed.Store("/messages", l.Messages)
	unclaimed.Store("/lifeline", l.Lifeline)
	l.server = &http.Server{
		ReadHeaderTimeout: time.Minute,
		MaxHeaderBytes:    4 << 10,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			var to any
			if subtle.ConstantTimeCompare([]byte(token), []byte(l.Token)) == 1 {
				to, _ = unclaimed.LoadAndDelete(r.URL.Path)
			}
			if to == nil {
				http.Error(w, "wrong or used token", http.StatusForbidden)
				return
			}
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				to.(chan *Conn) <- newConn(socket)
			}
		}),
	}
	go l.server.Serve(socket)
	return l, nil
}

// Close closes the port, and the connections that nobody has taken.
func (l *Listener) Close() {
	l.server.Close()
	for _, waiting := range []chan *Conn{l.Messages, l.Lifeline} {
		select {
		case conn := <-waiting:
			conn.Close()
		default:
		}
	}
}

// A Conn is one connection to the agent.
type Conn struct {
	// Received delivers the agent's messages, and is closed with the connection.
	Received chan []byte
	socket   *websocket.Conn
	// raw is set for a connection that was dialled.
	raw    net.Conn
	cancel context.CancelFunc
	// over is set once nothing more will be received, and gone if the game said that it quits.
	over, gone atomic.Bool
}

func newConn(socket *websocket.Conn) *Conn {
	socket.SetReadLimit(MaxReply)
	ctx, cancel := context.WithCancel(context.Background())
	c := &Conn{Received: make(chan []byte, 2), socket: socket, cancel: cancel}
	go func() {
		defer close(c.Received)
		defer c.over.Store(true)
		const largeMessage = 256 << 10
		for lastLarge := 0; ; {
			_, reader, err := socket.Reader(context.Background())
			var message bytes.Buffer
			if err == nil {
				_, err = message.ReadFrom(io.LimitReader(reader, largeMessage))
			}
			if err == nil && message.Len() == largeMessage {
				// It is probably a screenshot like the last, so this saves growing by steps.
				message.Grow(lastLarge)
				_, err = message.ReadFrom(reader)
				lastLarge = message.Len()
			}
			if err != nil {
				c.gone.Store(websocket.CloseStatus(err) == websocket.StatusGoingAway)
				return
			}
			select {
			case c.Received <- message.Bytes():
			case <-ctx.Done():
				return
			}
		}
	}()
	return c
}

// IsOpen reports whether more messages may come than [Conn.Received] holds.
func (c *Conn) IsOpen() bool { return !c.over.Load() }

// HasQuit reports whether the game closed the connection because it was quitting.
func (c *Conn) HasQuit() bool { return c.gone.Load() }

// Send writes one message. If ctx ends first, the connection is closed.
func (c *Conn) Send(ctx context.Context, message []byte) error {
	if len(message) > MaxRequest {
		return ErrTooLarge
	}
	return c.socket.Write(ctx, websocket.MessageBinary, message)
}

// Close ends the connection at once.
func (c *Conn) Close() {
	c.cancel()
	c.over.Store(true)
	c.socket.CloseNow()
}
