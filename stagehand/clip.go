package stagehand

import "github.com/godot-stagehand/godot-stagehand/internal/dashcam"

// A Clip is what the dashcam recorded: an unbroken run of Frames, and the
// Markers on them. It needs no running game. Its methods are:
//
//	First() int, Last() int                            // The numbers of its frames.
//	Paths() []string                                   // The nodes that it has on any frame.
//	At(frame int, nodes string) ([]NodeState, error)   // Their state on a frame.
//	Track(nodes, property string) ([]ClipPoint, error) // A property's first value and each change.
//	When(nodes, condition string) ([]ClipSpan, error)  // The spans in which a condition held.
//	Picture(frame int) (ClipFrame, error)              // The nearest frame that has a picture.
//	Between(from, to int) (*Clip, error)               // A shorter clip.
//
// Here nodes is a name or a whole path, in which * and ? are wildcards, or "" for
// every node. A condition is as for [Locator.WatchCondition].
type Clip = dashcam.Clip

// A ClipFrame has its number, Frame; its Time in seconds since the dashcam
// started; the Changes of each node; and perhaps a Picture, as a JPEG file.
type ClipFrame = dashcam.Frame

// A ClipMarker gives a Frame a Label. Its Source is "game" or "client".
type ClipMarker = dashcam.Marker

// A ClipPoint is the Value that a property of the node at Path took on a Frame.
// Gone is true if the node left the recording on that frame.
type ClipPoint = dashcam.Point

// A ClipSpan is a run of frames, From and To included, on which a condition held
// for the node at Path.
type ClipSpan = dashcam.Span

// A ClipFolder is the path of a folder that keeps clips, each as
// <name>.clip.json. Its methods are:
//
//	Save(name string, c *Clip) (path string, err error) // Fails with fs.ErrExist if the name is taken.
//	SaveGIF(name string, c *Clip) (path string, err error)
//	Load(name string) (*Clip, error)
//	List() (names []string, err error)
type ClipFolder = dashcam.Folder
