// Package download fetches files and unpacks archives, within limits.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

// patience is how long a server may send nothing.
const patience = time.Minute

// ErrNotThere is the cause of a failure with the status 404.
var ErrNotThere = errors.New("it is not there")

// A Client fetches over https, or over http from this machine.
type Client struct {
	UserAgent string
	// Allows, if set, is asked before each request, and each redirect.
	Allows func(*url.URL) bool
}

// checkTransport refuses plain HTTP, over which a checksum could be forged along with its file.
func checkTransport(u *url.URL) error {
	if u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
		return nil
	}
	return errors.New("only https is accepted, or http on this machine")
}

func (c Client) check(u *url.URL) error {
	if c.Allows != nil && !c.Allows(u) {
		return fmt.Errorf("%s is not one of the service's own hosts", u.Host)
	}
	return checkTransport(u)
}

func (c Client) checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	return c.check(next.URL)
}

// Get writes at most limit bytes to the result of open, which is told their number, or -1.
func (c Client) Get(ctx context.Context, address string, limit int64, open func(size int64) io.Writer) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })
	defer stalled.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	defer func() {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		if err != nil {
			err = fmt.Errorf("cannot download %s: %w", request.URL.Redacted(), err)
		}
	}()
	if err := c.check(request.URL); err != nil {
		return err
	}
	if c.UserAgent != "" {
		request.Header.Set("User-Agent", c.UserAgent)
	}
	response, err := (&http.Client{CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	tooLarge := fmt.Errorf("it is larger than %d MiB", limit>>20)
	switch {
	case response.StatusCode == http.StatusNotFound:
		return ErrNotThere
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the server answered %s", response.Status)
	case response.ContentLength > limit:
		return tooLarge
	}
	size, err := io.Copy(io.MultiWriter(open(response.ContentLength), postponer{stalled}), io.LimitReader(response.Body, limit+1))
	if size > limit {
		return tooLarge
	}
	return err
}

// A postponer restarts its timer on each write.
type postponer struct{ timer *time.Timer }

func (p postponer) Write(data []byte) (int, error) {
	p.timer.Reset(patience)
	return len(data), nil
}
