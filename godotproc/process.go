package godotproc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// drainTime bounds the wait for the last output of a process that has ended,
// since a program that it started may hold its pipe open.
const drainTime = time.Second

// A Process is a running engine.
type Process struct {
	cmd    *exec.Cmd
	output output
	done   chan struct{}
	// cleanup runs once the process has ended and before done is closed.
	cleanup func(*os.ProcessState)
	// isDisposable says whether nothing would be lost without a clean exit.
	isDisposable func() bool
	mu           sync.Mutex
	ended        bool
}

func spawn(cmd *exec.Cmd, watch io.Writer, cleanup func(*os.ProcessState)) (*Process, error) {
	p := &Process{cmd: cmd, done: make(chan struct{}), cleanup: cleanup}
	cmd.Stdout = &p.output
	if watch != nil {
		cmd.Stdout = io.MultiWriter(&p.output, watch)
	}
	cmd.Stderr, cmd.WaitDelay = cmd.Stdout, drainTime
	started := make(chan error)
	go p.watch(started)
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Process) watch(started chan<- error) {
	release, err := startTied(p.cmd)
	defer release()
	if started <- err; err != nil {
		return
	}
	_ = p.cmd.Wait() // ProcessState says the same.
	p.mu.Lock()
	p.ended = true
	p.mu.Unlock()
	if p.cleanup != nil {
		p.cleanup(p.cmd.ProcessState)
	}
	close(p.done)
}

// run runs cmd to its end and returns what it printed.
func run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	p, err := spawn(cmd, nil, nil)
	if err != nil {
		return "", err
	}
	select {
	case <-ctx.Done():
		p.Kill()
		err = context.Cause(ctx)
	case <-p.done:
		if !p.State().Success() {
			err = errors.New(p.State().String())
		}
	}
	return p.Output(), err
}

// PID returns the id of the process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the process has ended and its output is complete.
func (p *Process) Done() <-chan struct{} { return p.done }

// State waits for the process to end and says how it did.
func (p *Process) State() *os.ProcessState {
	<-p.done
	return p.cmd.ProcessState
}

// Output returns what the process has printed. Past 1 MiB, the middle is left out.
func (p *Process) Output() string { return p.output.String() }

// Kill ends the process and waits for that. It can be called again.
func (p *Process) Kill() { p.end(os.Kill, 0) }

// Hurry is for a game whose scene tree is gone, and whose user:// and exit code
// are of no more use. It saves the time in which the engine frees its memory,
// unless it still has something to write.
func (p *Process) Hurry() {
	if p.isDisposable() {
		p.Kill()
	}
}

// Abort ends a stuck engine so that it prints where it was, which works on
// Linux and macOS. It returns false if the engine got stuck in that too, as it
// does when it was stopped while it held a lock that its report needs.
func (p *Process) Abort() (reported bool) { return p.end(crashSignal, 4*time.Second) }

// end sends a signal, and kills the process if that has not ended it in time.
func (p *Process) end(first os.Signal, grace time.Duration) (inTime bool) {
	p.signal(first)
	select {
	case <-p.done:
		return true
	case <-time.After(grace):
		p.signal(os.Kill)
		<-p.done
		return false
	}
}

func (p *Process) signal(signal os.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		signalGroup(p.cmd.Process, signal)
	}
}
