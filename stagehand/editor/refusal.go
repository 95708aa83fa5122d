package editor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
	"github.com/godot-stagehand/godot-stagehand/stagehand"
)

// ErrConflict is the kind of failure that keeps work from being lost: a file is in
// the way, a scene is unsaved, or its revision has changed.
const ErrConflict stagehand.Kind = "conflict"

// A report is how a job ended: a value, or facts under a code.
type report struct {
	Code, Detail string
	Names        []string
	// Count is the number of the edit that was refused.
	Count int
	Value any
}

// A wording's texts may hold {detail}, {name} (the detail in quotes), {0} and {1} (of
// the names), {names} and {class}. The hint {near} suggests one of the names.
type wording struct {
	kind         stagehand.Kind
	reason, hint string
}

const (
	invalid, unknown, notFound = stagehand.ErrInvalid, stagehand.ErrUnknown, stagehand.ErrNotFound
	refused, unsupported       = stagehand.ErrNotActionable, stagehand.ErrUnsupported
)

var wordings = map[string]wording{
	"no_open_scene": {invalid, "no scene is open in the editor", "open or create one first"},
	"no_node":       {notFound, "the scene has no node {name}", "{near}"},
	"stale_handle":  {notFound, "the handle {detail} is of nothing in the edited scene", "its node has been removed, or is in another scene; read the tree again"},
	"not_a_node":    {invalid, "{detail} is a resource, and a node is needed", ""},
	"is_root":       {invalid, "the scene's root cannot be removed, moved or copied", ""},
	"not_saved":     {invalid, "{name} was made by a script or by the engine, and is not saved with the scene", ""},
	"in_instance":   {invalid, "{name} is part of an instance of {0}", "open that scene and change it there"},
	"inherited":     {invalid, "{name} is inherited from {0}", "open that scene and change it there"},
	"below_itself":  {invalid, "{name} cannot be moved below itself", ""},
	"cyclic":        {invalid, "{detail} is or contains the edited scene, which cannot contain itself", ""},
	"bad_name":      {invalid, `{name} cannot be a node's name: one is not empty, and has none of . : @ / " %`, ""},
	"name_taken":    {invalid, `"{0}" already has a node {name}`, ""},
	"bad_index":     {invalid, "the index {detail} is not from 0 to {0}", ""},

	"no_class":       {unknown, "there is no class {name}", "{near}"},
	"wrong_class":    {invalid, "{detail} is not a {0}", ""},
	"abstract_class": {invalid, "a game cannot make a {detail}: it is abstract, or only the editor has it", "{near}"},
	"wrong_script":   {invalid, "{detail} extends {0}, so it does not fit a {1}", ""},

	"no_property":       {unknown, "{class} has no property {name}", "{near}"},
	"null_on_path":      {unknown, "the property {name} holds no object", ""},
	"bad_value":         {invalid, "{0}: {name} is not a {1} in Godot's syntax", `write values as a scene file does: 1.5, true, "text", Vector2(1, 2), Color(1, 0, 0, 1), Resource("res://a.png"); a new resource is {"$new": "CircleShape2D", "radius": 4}`},
	"wrong_value":       {invalid, "{0}: {detail} does not fit the type {1}", ""},
	"not_taken":         {refused, "{detail} did not take the value, and would be {0}", "it is read-only, out of range, or decided by another property or by a container"},
	"not_exported":      {invalid, "{detail} is not exported, so the scene would not keep it", ""},
	"reserved_property": {invalid, "{detail} cannot be set as a property", "rename, move or instance the node, or save the resource"},
	"code_in_value":     {invalid, "a script cannot be made or changed as a value", "write it to a file, and name that"},
	"foreign_resource":  {invalid, "that resource belongs to {detail}, so a change would not be saved", "give the property a new resource, or change the source"},
	"engine_error":      {refused, "the engine refused: {detail}", ""},

	"no_signal":        {unknown, "there is no signal {name}", "{near}"},
	"no_method":        {unknown, "this {class} has no method {name}", "{near}"},
	"no_group":         {unknown, "the node is not in the group {name}", "{near}"},
	"connected":        {invalid, "{detail} is already connected to {0}", ""},
	"not_connected":    {unknown, "{detail} is not connected to {0}", ""},
	"from_other_scene": {invalid, "that {detail} comes from an instanced or inherited scene", "open that scene and change it there"},

	"forbidden":       {stagehand.ErrForbidden, "the editor does not allow {detail}", "allow unsafe calls in Stagehand's set-up dialog, or start it with STAGEHAND_ALLOW_UNSAFE=1"},
	"not_a_tool":      {invalid, "{detail} is not a @tool script, so its methods do not run in the editor", ""},
	"reserved_method": {invalid, "{detail} could not be undone", "remove the node instead"},
	"wrong_count":     {invalid, "wrong number of arguments for {detail}", ""},
	"bad_script":      {invalid, "the script does not compile: {detail}", ""},
	"no_run":          {invalid, "the script needs a func run(scene), and cannot extend a node", ""},
	"script_failed":   {stagehand.ErrGame, "the script failed: {detail}", ""},

	"outside_project":    {invalid, "{name} leads out of the project", ""},
	"hidden_file":        {invalid, "{detail} is hidden from the editor, or is its own", ""},
	"wrong_extension":    {invalid, "{name} must end in one of {names}", ""},
	"no_file":            {unknown, "{detail} does not exist", "{near}"},
	"cannot_load":        {invalid, "the editor cannot load {detail}: {0}", ""},
	"missing_dependency": {invalid, "{detail} needs {0}, which does not exist", ""},
	"cannot_write":       {refused, "the editor cannot write {detail}", ""},
	"no_path":            {invalid, "the scene has never been saved, so it needs a path", ""},
	"file_exists":        {ErrConflict, "{detail} exists", "to replace it, pass overwrite"},
	"other_case":         {ErrConflict, "{detail} differs only in letter case, and on Windows and macOS the two would collide", ""},
	"scene_is_open":      {ErrConflict, "{detail} is open in the editor", "close it first"},
	"unsaved":            {ErrConflict, "the scene {detail} has unsaved changes", "save it, or pass discard"},
	"in_use":             {ErrConflict, "{detail} is used by {names}", ""},
	"changed":            {ErrConflict, "{detail} no longer has the expected revision", "read it again"},
	"changed_on_disk":    {ErrConflict, "{detail} has changed on disk since the editor opened it", "close the scene and open it again to take the file's version, or pass overwrite to replace that"},
	"changed_twice":      {ErrConflict, "{detail} has changed on disk, and has unsaved edits in the editor", "save the scene with overwrite to replace the file, or undo the edits to take its version"},

	"no_history":    {refused, "there is nothing to {detail}", ""},
	"history_stuck": {refused, "the editor did not {detail}", "it does not while a mouse button is held"},
	"no_main_scene": {invalid, "the project has no main scene", "name a scene"},
	"playing":       {refused, "the editor is already playing {detail}", "stop it first"},
	"cannot_play":   {refused, "the editor did not start {detail}", "a plugin's build step may have failed; see the logs"},
	"old_engine":    {unsupported, "this needs Godot {detail}", ""},
	"too_large":     {invalid, "the result is above the limit of 4,000,000 elements", ""},
}

func (r report) failure(arguments args) *stagehand.Error {
	w, known := wordings[r.Code]
	if !known {
		return &stagehand.Error{Kind: stagehand.ErrInternal, Reason: fmt.Sprintf("the agent could not carry out the request (code %q)", r.Code)}
	}
	var facts struct{ Class string }
	_ = variant.IntoPartial(r.Value, &facts) // Most have none.
	first := slices.Concat(r.Names, []string{"", ""})
	reason := strings.NewReplacer(
		"{detail}", r.Detail, "{name}", strconv.Quote(r.Detail), "{0}", first[0], "{1}", first[1],
		"{names}", suggest.Quoted(r.Names[:min(10, len(r.Names))]), "{class}", facts.Class,
	).Replace(w.reason)
	if w.hint == "{near}" {
		w.hint = suggest.Hint(r.Detail, r.Names)
	}
	edits, _ := arguments["edits"].([]Edit)
	return &stagehand.Error{Kind: w.kind, Reason: position(r.Count, len(edits)) + strings.TrimSuffix(reason, ": "), Hint: w.hint}
}
