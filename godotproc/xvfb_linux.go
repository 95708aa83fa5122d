package godotproc

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const hasPrivateDisplay = true

// idleTime is how long an X server waits for the next game before it ends.
const idleTime = time.Second

// An xServer serves one game at a time, because its clients share one pointer.
type xServer struct {
	process *Process
	number  string
	size    image.Point
	// authority is the content of an Xauthority file that lets a client in.
	authority []byte
	expiry    *time.Timer
}

var idle struct {
	sync.Mutex
	servers []*xServer
}

func (w *window) usePrivateDisplay(ctx context.Context, least image.Point, home *Home) error {
	size := image.Pt(max(least.X, 1920), max(least.Y, 1080))
	program, err := exec.LookPath("Xvfb")
	if err != nil {
		return errors.New("found no Xvfb, which a game is drawn on: install it (apt-get install xvfb, or dnf install xorg-x11-server-Xvfb), or run the game headless")
	}
	server := takeIdle(func(s *xServer) bool { return s.size == size && s.process.cmd.Path == program })
	if server == nil {
		if server, err = startXServer(ctx, program, size); err != nil {
			return err
		}
	}
	authority := filepath.Join(home.Dir, "Xauthority")
	if err := os.WriteFile(authority, server.authority, 0o600); err != nil {
		server.rest()
		return err
	}
	w.args = append(w.args, "--display-driver", "x11", "--position", "0,0", "--disable-vsync")
	w.env = []string{"DISPLAY=:" + server.number, "XAUTHORITY=" + authority, "XMODIFIERS=@im=none"}
	w.release = server.rest
	return nil
}

func takeIdle(fits func(*xServer) bool) *xServer {
	idle.Lock()
	defer idle.Unlock()
	for i, s := range idle.servers {
		if fits(s) {
			idle.servers = slices.Delete(idle.servers, i, i+1)
			s.expiry.Stop()
			select {
			case <-s.process.Done():
				return nil
			default:
				return s
			}
		}
	}
	return nil
}

func (s *xServer) rest() {
	idle.Lock()
	defer idle.Unlock()
	idle.servers = append(idle.servers, s)
	s.expiry = time.AfterFunc(idleTime, func() {
		if takeIdle(func(other *xServer) bool { return other == s }) != nil {
			s.stop()
		}
	})
}

// stop lets the server remove its socket.
func (s *xServer) stop() { s.process.end(syscall.SIGTERM, time.Second) }

func startXServer(ctx context.Context, program string, size image.Point) (*xServer, error) {
	// One entry: any address, any display, and a cookie of 16 bytes.
	s := &xServer{size: size, authority: []byte("\xff\xff\x00\x00\x00\x00\x00\x12MIT-MAGIC-COOKIE-1\x00\x10" + rand.Text()[:16])}
	authority, err := os.CreateTemp("", "stagehand-x-")
	if err != nil {
		return nil, err
	}
	defer authority.Close()
	os.Remove(authority.Name()) // The server reads it through its descriptor.
	if _, err := authority.Write(s.authority); err != nil {
		return nil, err
	}
	// The server picks a free display, and writes its number here once it is ready.
	ready, readyWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer ready.Close()
	cmd := exec.Command(program, "-displayfd", "3", "-auth", "/proc/self/fd/4", "-nolisten", "tcp", "-noreset",
		"-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y), "-dpi", "96")
	cmd.ExtraFiles = []*os.File{readyWriter, authority}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	s.process, err = spawn(cmd, nil, nil)
	readyWriter.Close()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	defer context.AfterFunc(ctx, func() { ready.Close() })()
	number, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		s.stop()
		return nil, errors.Join(fmt.Errorf("the display (Xvfb) did not start%s", quoteTail(s.process.Output())), ctx.Err())
	}
	s.number = strings.TrimSpace(number)
	return s, nil
}
