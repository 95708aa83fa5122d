package editor_test
import ("testing"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
	. "github.com/godot-stagehand/godot-stagehand/stagehand/editor")
func TestDbg(t *testing.T){
 ed:=Launch(t,workshop(t),stagehand.Headless())
 ed.CreateScene("a.tscn","A","Node",false)
 ed.Apply(AddNode(".", "", "Gauge", Props{"level": "3", "position:x": 5, "metadata/note": "hello"}))
 t.Log(reopen(t,ed), ed.Inspect("Gauge"))
 ed.DryRun().Apply(SetProperties("Gauge", Props{"script": nil, "metadata/other": 1}))
 t.Log(reopen(t,ed))
}
