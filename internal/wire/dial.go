package wire

//lint:file-ignore SA1019 The project chose this module. Its successor has the same API.

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"nhooyr.io/websocket"
)

// Protocol is raised when an addon and a client can no longer understand each
// other. The agent's gate.gd has the same number.
const Protocol = 1

// The ways in which a game can turn a client away.
var (
	ErrToken    = errors.New("the game refused the token")
	ErrOriginal = errors.New("this is the addon of mrf/godot-stagehand; run godot-stagehand setup to upgrade it")
)

// Dial connects to the addon of a running game, and returns the addon's version.
// The exchange is described in the agent's gate.gd.
func Dial(ctx context.Context, addr, token string) (_ *Conn, version string, err error) {
	raw, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, "", err
	}
	stop := context.AfterFunc(ctx, func() { raw.Close() })
	var socket *websocket.Conn
	if version, err = knock(raw, addr, token); err == nil {
		socket, _, err = websocket.Dial(ctx, "ws://stagehand/stagehand", &websocket.DialOptions{HTTPClient: &http.Client{
			Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return raw, nil }},
		}})
		if err != nil {
			err = errors.New("the game took the token, and then broke off the handshake")
		}
	}
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		raw.Close()
		return nil, "", err
	}
	conn := newConn(socket)
	conn.raw = raw
	return conn, version, nil
}

// knock shows the token. The request is also a WebSocket upgrade, which only the
// addon of mrf/godot-stagehand takes up.
func knock(raw net.Conn, addr, token string) (version string, _ error) {
	const longestAnswer = 16 << 10
	request, err := http.NewRequest(http.MethodGet, "http://stagehand/stagehand", nil)
	if err != nil {
		return "", err
	}
	request.Host, request.Header = addr, http.Header{
		"Authorization": {"Bearer " + token}, "Connection": {"Upgrade"}, "Upgrade": {"websocket"},
		"Sec-WebSocket-Version": {"13"}, "Sec-WebSocket-Key": {base64.StdEncoding.EncodeToString([]byte(rand.Text()[:16]))},
	}
	if err := request.Write(raw); err != nil {
		return "", err
	}
	// What another program answers is never quoted, as it may echo the token.
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(raw, longestAnswer)), request)
	if err != nil {
		return "", errors.New("what listens there did not answer as the Stagehand addon does")
	}
	switch {
	case response.StatusCode == http.StatusSwitchingProtocols:
		return "", ErrOriginal
	case response.Header.Get("Server") != "stagehand":
		return "", fmt.Errorf("what listens there is not the Stagehand addon (HTTP status %d)", response.StatusCode)
	case response.StatusCode == http.StatusServiceUnavailable:
		return "", errors.New("the game has as many clients as it takes")
	case response.StatusCode != http.StatusOK:
		return "", ErrToken
	}
	version = response.Header.Get("Stagehand-Version")
	if theirs, _ := strconv.Atoi(response.Header.Get("Stagehand-Protocol")); theirs != Protocol {
		return "", fmt.Errorf("the addon (version %.20s) speaks protocol %d, and this program %d; run godot-stagehand setup and start the game again", version, theirs, Protocol)
	}
	return version, nil
}

// Leave ends a connection from [Dial] so that the game knows that it was meant.
// It waits for the game to notice, but only for patience.
func (c *Conn) Leave(patience time.Duration) {
	c.cancel()
	defer time.AfterFunc(patience, func() { c.raw.Close() }).Stop()
	_ = c.socket.Close(websocket.StatusNormalClosure, "") // It is closed either way.
}
