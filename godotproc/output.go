package godotproc

import (
	"fmt"
	"strings"
	"sync"
)

// The output that is kept of a process, in bytes: its start and its end.
const (
	keptHead = 256 << 10
	keptTail = 768 << 10
)

// output collects what a process prints, in bounded memory.
type output struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := min(len(p), keptHead-len(o.head))
	o.head, o.tail = append(o.head, p[:n]...), append(o.tail, p[n:]...)
	if len(o.tail) > 2*keptTail {
		o.dropped += len(o.tail) - keptTail
		o.tail = o.tail[:copy(o.tail, o.tail[len(o.tail)-keptTail:])]
	}
	return len(p), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.dropped > 0 {
		return fmt.Sprintf("%s\n[%d bytes left out]\n%s", o.head, o.dropped, o.tail)
	}
	return string(o.head) + string(o.tail)
}

// quoteTail words the last lines of text for the end of an error.
func quoteTail(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return "; its last output:\n" + strings.Join(lines[max(0, len(lines)-15):], "\n")
}
