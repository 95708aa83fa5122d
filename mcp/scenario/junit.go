package scenario

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/godot-stagehand/godot-stagehand/internal/failure"
	"github.com/godot-stagehand/godot-stagehand/internal/plainjson"
)

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type suite struct {
	totals
	Timestamp  string     `xml:"timestamp,attr"`
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`
	Output     string     `xml:"system-out"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	Time    string    `xml:"time,attr"`
	Failure *problem  `xml:"failure"`
	Error   *problem  `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Body    string `xml:",chardata"`
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

func (r *Report) junit() ([]byte, error) {
	s := suite{totals: totals{Name: r.Name, Time: seconds(r.DurationMS)}, Timestamp: r.StartedAt.Format(time.RFC3339Nano), Output: r.Summary()}
	s.Properties = []property{
		{"stagehand.version", r.StagehandVersion}, {"stagehand.protocol", r.Protocol}, {"godot.version", r.EngineVersion},
		{"target.mode", r.Target.Mode}, {"rpc.count", strconv.Itoa(r.RPC.Count)},
	}
	if f := r.Failure; f != nil && f.StepIndex == nil {
		name := strings.Replace(f.Phase, "connect", "setup", 1)
		s.add(name, r.Name+"."+name, StepResult{Status: "failed", Error: f.Message, ErrorKind: f.Kind}, false)
	}
	for _, step := range r.Steps {
		s.add(fmt.Sprintf("%02d %s", step.Index, step.Name), r.Name+".step."+step.Action, step, step.ErrorKind == failure.Assertion.String())
	}
	for _, step := range r.Teardown {
		if step.Status == "failed" {
			s.add(fmt.Sprintf("%02d %s", step.Index, step.Name), r.Name+".teardown."+step.Action, step, false)
		}
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		totals
		Suite suite `xml:"testsuite"`
	}{totals: s.totals, Suite: s}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

func (s *suite) add(name, class string, step StepResult, isAssertion bool) {
	c := testCase{Name: name, Class: class, Time: seconds(step.DurationMS)}
	first, _, _ := strings.Cut(step.Error, "\n")
	found := &problem{first, step.ErrorKind, step.Error + "\n"}
	if step.Status == "failed" && step.Result != nil {
		result, _ := plainjson.Marshal(step.Result, "  ") // Writing the report says what is wrong with it.
		found.Body += string(result) + strings.Join(step.Artifacts, "\n")
	}
	switch s.Tests++; {
	case step.Status == "skipped":
		c.Skipped, s.Skipped = &struct{}{}, s.Skipped+1
	case isAssertion:
		c.Failure, s.Failures = found, s.Failures+1
	case step.Status == "failed":
		c.Error, s.Errors = found, s.Errors+1
	}
	s.Cases = append(s.Cases, c)
}
