package mcp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/param"
)

// maxJobs bounds the jobs that a session keeps. The oldest that has ended makes room.
const maxJobs = 32

type jobID struct {
	ID int `json:"job_id" need:"" range:"1.."`
}

type jobStatusArgs struct {
	jobID
	Wait param.Milliseconds `json:"wait_ms" range:"0..60000" doc:"Wait this long for it to end."`
}

// A job is a call that runs on after its tool has answered.
type job struct {
	tool   string
	cancel context.CancelFunc
	done   chan struct{}
	// reply and failed are set once done is closed.
	reply  Reply
	failed error

	mu       sync.Mutex
	progress Fields
}

type jobs struct {
	sync.Mutex
	byID map[int]*job
	last int
}

// inJob is in the context of a job's call, which has no deadline.
type inJob struct{}

// Jobs returns tools that run those of ops in the background.
func Jobs(ops []Operation) []Operation {
	return []Operation{
		Define(Operation{Tool: "job_start", Tier: Opens, Doc: "Run another tool in the background, with no deadline, and get a job_id at once."},
			func(c *Call, a toolCall) (any, error) {
				request, err := a.bind(ops)
				if err != nil {
					return nil, err
				}
				if refused := c.Session.Profile.refusal(request.Operation); refused != nil {
					return nil, refused
				}
				id, err := kept[jobs](c.Session).start(c.Session, request)
				return orNothing(Fields{"job_id": id, "status": "running"}, err)
			}),

		Define(Operation{Tool: "job_status", Tier: Reads, Doc: "Get a job's progress or, once it has ended, its result or error."},
			func(c *Call, a jobStatusArgs) (any, error) { return jobStatus(c, a.ID, a.Wait.Duration(), false) }),

		Define(Operation{Tool: "job_cancel", Tier: Opens, Doc: "Stop a job, and get its status."},
			func(c *Call, a jobID) (any, error) { return jobStatus(c, a.ID, 10*time.Second, true) }),
	}
}

func (js *jobs) start(s *Session, r request) (int, error) {
	js.Lock()
	defer js.Unlock()
	for _, id := range slices.Sorted(maps.Keys(js.byID)) {
		if len(js.byID) >= maxJobs && js.byID[id].hasEnded() {
			delete(js.byID, id)
		}
	}
	if len(js.byID) >= maxJobs {
		return 0, failure.Usage.Errorf("%d jobs are running, which is the limit", maxJobs)
	} else if js.byID == nil {
		js.byID = map[int]*job{}
	}
	j := &job{tool: r.Tool, done: make(chan struct{})}
	ctx := context.WithValue(context.WithValue(context.Background(), inJob{}, true), progressKey{}, func(done, total float64, message string) {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.progress = Fields{"done": done, "total": total, "message": message}
	})
	ctx, j.cancel = context.WithCancel(ctx)
	go func() {
		defer close(j.done)
		j.reply, j.failed = s.run(ctx, r)
	}()
	js.last++
	js.byID[js.last] = j
	return js.last, nil
}

// Close stops the jobs, and waits for them.
func (js *jobs) Close() error {
	js.Lock()
	defer js.Unlock()
	for _, j := range js.byID {
		j.cancel()
		<-j.done
	}
	return nil
}

func (j *job) hasEnded() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func jobStatus(c *Call, id int, wait time.Duration, cancel bool) (any, error) {
	js := kept[jobs](c.Session)
	js.Lock()
	j := js.byID[id]
	js.Unlock()
	if j == nil {
		return nil, failure.Usage.Errorf("there is no job %d; the last %d are kept", id, maxJobs)
	}
	if c.stopClock(); cancel {
		j.cancel()
	}
	select {
	case <-j.done:
	case <-c.Done():
	case <-time.After(wait):
	}
	j.mu.Lock()
	status := Fields{"job_id": id, "tool": j.tool, "status": "running", "progress": j.progress}
	j.mu.Unlock()
	if !j.hasEnded() {
		return status, nil
	}
	status["status"], status["result"] = "done", j.reply.Data
	if j.reply.Data == nil && j.reply.Prose != "" {
		status["result"] = j.reply.Prose
	}
	switch reply := (Reply{Data: status, Images: j.reply.Images, raised: j.reply.raised}); {
	case j.failed == nil:
		return reply, nil
	case failure.Of(c, j.failed).Outcome == failure.Cancelled:
		status["status"] = "cancelled"
		return reply, nil
	default:
		status["status"], status["error"] = "failed", j.failed.Error()
		return reply, j.failed
	}
}
