// Package trace writes what a test did as pages that open from disk: a trace for
// each test, an index for each run, and animated clips.
package trace

import (
	"encoding/base64"
	"encoding/json"
	"net/http"

	"github.com/godot-stagehand/godot-stagehand/internal/files"
)

// What a page holds at most, in bytes, which keeps it under 20 MB.
const (
	pictureBudget = 10 << 20
	treeBudget    = 4 << 20
)

// A Trace is the story of one game in one test. Its frames count on across restarts.
type Trace struct {
	Test    string   `json:"test"`
	Project string   `json:"project"`
	Seed    string   `json:"seed"`
	Failed  bool     `json:"failed"`
	Notes   []string `json:"notes"`
	Steps   []Step   `json:"steps"`
	Shots   []Shot   `json:"shots"`
	Log     []Line   `json:"log"`
	// Output is all that the engine printed.
	Output string `json:"output"`

	// Shots refer to these by index, so that what does not change is stored once.
	Pictures []string `json:"pictures"`
	Nodes    []Node   `json:"nodes"`
	Trees    [][]int  `json:"trees"`

	known                   map[string]int
	pictureBytes, treeBytes int
}

// A Step is one call of the API.
type Step struct {
	// Number counts the test's steps from 1.
	Number int    `json:"number"`
	Name   string `json:"name"`
	Place  string `json:"place"`
	Source string `json:"source"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	// Saw lists what the step waited for, hit and read.
	Saw    []string `json:"saw"`
	Error  string   `json:"error,omitempty"`
	Visual *Visual  `json:"visual,omitempty"`
}

// A Visual is a screenshot that differs from its golden, as [DataURL]s.
type Visual struct {
	Golden     string `json:"golden"`
	Actual     string `json:"actual"`
	Difference string `json:"difference"`
}

// A Box is x, y, width and height, as shares of the picture's size.
type Box [4]float64

// A Shot is the game at one moment.
type Shot struct {
	Step  int    `json:"step"`
	Frame int    `json:"frame"`
	Label string `json:"label"`
	// Picture and Tree are -1 where there is none.
	Picture int `json:"picture"`
	Tree    int `json:"tree"`
	// Targets outline what the step was about, and Pointer is where it aimed.
	Targets []Box `json:"targets"`
	Pointer *Box  `json:"pointer,omitempty"`
}

// A Node is one line of a scene tree.
type Node struct {
	Depth      int         `json:"depth"`
	Name       string      `json:"name"`
	Class      string      `json:"class"`
	Text       string      `json:"text,omitempty"`
	Hidden     bool        `json:"hidden,omitempty"`
	Selector   string      `json:"selector"`
	Box        *Box        `json:"box,omitempty"`
	Properties [][2]string `json:"properties"`
}

// A Line is something that the game printed, or an error.
type Line struct {
	Frame int    `json:"frame"`
	Text  string `json:"text"`
	Error bool   `json:"error,omitempty"`
}

// DataURL embeds an image file in a page.
func DataURL(file []byte) string {
	return "data:" + http.DetectContentType(file) + ";base64," + base64.StdEncoding.EncodeToString(file)
}

// AddPicture stores an image file and returns its index, or -1 if there is no
// file or no room. The latest moments matter most, so add those first.
func (t *Trace) AddPicture(file []byte) int {
	if len(file) == 0 {
		return -1
	}
	return t.intern("picture "+files.Digest(file), func() int {
		url := DataURL(file)
		if t.pictureBytes += len(url); t.pictureBytes > pictureBudget {
			return -1
		}
		t.Pictures = append(t.Pictures, url)
		return len(t.Pictures) - 1
	})
}

// AddTree is [Trace.AddPicture] for a scene tree.
func (t *Trace) AddTree(nodes []Node) int {
	if len(nodes) == 0 || t.treeBytes > treeBudget {
		return -1
	}
	tree := make([]int, len(nodes))
	for i, node := range nodes {
		encoded, _ := json.Marshal(node) // A box that is not finite has been left out.
		tree[i] = t.intern(string(encoded), func() int {
			t.treeBytes += len(encoded)
			t.Nodes = append(t.Nodes, node)
			return len(t.Nodes) - 1
		})
	}
	encoded, _ := json.Marshal(tree)
	return t.intern(string(encoded), func() int {
		t.treeBytes += len(encoded)
		t.Trees = append(t.Trees, tree)
		return len(t.Trees) - 1
	})
}

func (t *Trace) intern(key string, add func() int) int {
	if t.known == nil {
		t.known = map[string]int{}
	}
	if _, ok := t.known[key]; !ok {
		t.known[key] = add()
	}
	return t.known[key]
}

// Write writes the trace as one self-contained page.
func (t *Trace) Write(path string) error { return writePage(path, "trace", t) }
