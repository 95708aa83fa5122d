package stagehand

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
	"github.com/godot-stagehand/godot-stagehand/internal/variant"
)

// A wording turns one of the agent's codes into a failure. Its texts may hold
// {detail}, {name} (the detail in quotes), {node}, {value}, {size} and {nth}.
type wording struct {
	kind Kind
	// state names the code in the history of a wait. A code without one is
	// final: more frames cannot help.
	state        string
	reason, hint string
}

var wordings = map[string]wording{
	"not_found":      {ErrNotFound, "no match", "no node matches", ""},
	"ambiguous":      {ErrAmbiguous, "", "several nodes match", "narrow the selector, or pick one with First, Last or Nth"},
	"several_hidden": {ErrAmbiguous, "hidden", "several nodes match, and all are hidden", ""},
	"unknown_class":  {ErrUnknown, "", "no engine class or class_name has that name", ""},
	"no_scene":       {ErrNotFound, "no scene", "the game has no current scene", ""},
	"bad_scene":      {ErrInvalid, "", "the scene cannot be loaded: {detail}", ""},

	"hidden":            {ErrNotActionable, "hidden", "node is hidden", ""},
	"disabled":          {ErrNotActionable, "disabled", "node is disabled", ""},
	"paused":            {ErrNotActionable, "paused", "node is paused, so it takes no input", ""},
	"not_processing":    {ErrNotActionable, "not processing", "node takes no input, as its process_mode keeps it paused or disabled", ""},
	"moving":            {ErrNotActionable, "moving", "node is still moving", "if it never rests, use ClickAt with the middle of its Bounds()"},
	"settling":          {ErrNotActionable, "settling", "node was not watched for long enough to see it still", ""},
	"scrolling":         {ErrNotActionable, "scrolling", "node could not be scrolled into view", ""},
	"no_size":           {ErrNotActionable, "without size", "node has no size", ""},
	"off_screen":        {ErrNotActionable, "off screen", "node is off screen", ""},
	"covered":           {ErrNotActionable, "covered", "node is covered by {node}", ""},
	"behind_dialog":     {ErrNotActionable, "behind a dialog", "node is covered by the exclusive dialog {node}", ""},
	"input_disabled":    {ErrNotActionable, "input disabled", "input is disabled in {node}", ""},
	"ignores_mouse":     {ErrNotActionable, "ignoring the mouse", "node ignores the mouse", "its mouse_filter is Ignore"},
	"not_reached":       {ErrNotActionable, "out of reach", "the pointer does not reach the node", "something keeps mouse events from its viewport, or the node has no clickable area there"},
	"receiver_disabled": {ErrNotActionable, "", "the press would go to {node}, which is disabled or paused", ""},
	"swallowed":         {ErrNotActionable, "", "the press never reached {node}", "an _input handler or an open popup took the event"},
	"not_pressed":       {ErrNotActionable, "", "{node} got the press but did not fire: {detail}", ""},
	"outside":           {ErrInvalid, "", "the point is outside the game's screen of {size}", ""},
	"no_focus":          {ErrNotActionable, "no focus", "nothing would take the text: no field has the focus", "click the field first, or use Fill; for keys that a script reads, use PressKey"},
	"focus_disabled":    {ErrNotActionable, "disabled", "the focused field {node} is read-only or paused", ""},

	"captured":        {ErrNotActionable, "mouse captured", "the mouse is captured, so it cannot point at anything", "turn the view with MoveMouseBy, and press with MouseDown"},
	"no_touchscreen":  {ErrNotActionable, "", "the button shows only on a touchscreen", "launch with Touchscreen()"},
	"no_place":        {ErrInvalid, "", "this kind of node has no place on the screen", ""},
	"no_camera":       {ErrNotActionable, "without a camera", "the node's viewport has no current 3D camera", ""},
	"no_shape":        {ErrNotActionable, "without a shape", "no point hits the node: it has no enabled shape or opaque pixel", ""},
	"behind_camera":   {ErrNotActionable, "behind the camera", "node is behind the camera", ""},
	"hidden_behind":   {ErrNotActionable, "behind another body", "node is hidden behind {node}", ""},
	"misses_collider": {ErrNotActionable, "apart from its collider", "no point of the node is on {node}, which takes its clicks", ""},
	"picking_off":     {ErrNotActionable, "picking off", "physics_object_picking is off in {node}", ""},
	"not_pickable":    {ErrNotActionable, "not pickable", "{node} is not pickable", "it needs input_pickable (in 3D, input_ray_pickable) and a collision layer"},
	"not_shown":       {ErrNotActionable, "not shown", "no visible mesh, sprite or TextureRect shows {node} there", ""},
	"mixed_spaces":    {ErrInvalid, "", "one side is 2D and the other 3D", ""},
	"no_drag":         {ErrNotActionable, "", "the node did not start a drag", "its _get_drag_data is missing or returned null"},
	"drop_refused":    {ErrNotActionable, "", "the target refused the drop", "its _can_drop_data is missing or returned false"},
	"no_tooltip":      {ErrNotFound, "no tooltip", "no tooltip appeared", ""},

	"no_items":         {ErrInvalid, "", "this kind of node has no items to select", ""},
	"no_item":          {ErrUnknown, "no such item", "there is no item {name}", ""},
	"several_items":    {ErrAmbiguous, "", "several items are called {name}", "name one by its path, as in \"File > Open\""},
	"item_disabled":    {ErrNotActionable, "item disabled", "the item {name} is disabled", ""},
	"not_selected":     {ErrNotActionable, "", "the item was clicked, but the choice is now {name}", "the game changed it back"},
	"no_field":         {ErrInvalid, "", "this kind of node is not a text field", ""},
	"read_only":        {ErrNotActionable, "read-only", "the field is read-only", ""},
	"no_slider":        {ErrInvalid, "", "this kind of node is not a slider", ""},
	"not_on_slider":    {ErrInvalid, "", "the slider runs from {detail}; the nearest it has is {value}", ""},
	"no_selected":      {ErrInvalid, "", "only an item can be selected", "find the item by its text"},
	"nothing_to_check": {ErrAssertion, "empty", "there is no visible {detail} to check", ""},

	"no_action":   {ErrUnknown, "", "the input map has no action {name}", ""},
	"no_key":      {ErrUnknown, "", "there is no key {name}", ""},
	"no_property": {ErrUnknown, "", "there is no property {name}", ""},
	"no_entry":    {ErrUnknown, "no such entry", "there is no entry {name}", ""},
	"no_method":   {ErrUnknown, "", "there is no method {name}", ""},
	"no_signal":   {ErrUnknown, "", "there is no signal {name}", ""},
	"no_text":     {ErrInvalid, "", "this kind of node shows no text", ""},
	"no_checked":  {ErrInvalid, "", "this kind of node cannot be checked", ""},

	"null_on_path":      {ErrUnknown, "null", "{name} is null or has been freed", ""},
	"wrong_type":        {ErrInvalid, "", "the value does not fit the property's type, {detail}", ""},
	"not_taken":         {ErrNotActionable, "", "the write did not take: the property is now {value}", "it is read-only, or its setter changed the value"},
	"wrong_count":       {ErrInvalid, "", "wrong number of arguments for {detail}", ""},
	"wrong_argument":    {ErrInvalid, "", "argument {nth} has the wrong type for {detail}", ""},
	"bad_expression":    {ErrInvalid, "", "the expression does not compile: {detail}", ""},
	"expression_failed": {ErrInvalid, "", "the expression failed: {detail}", ""},
	"running":           {ErrAssertion, "running", "the coroutine has not returned", ""},
	"awaits":            {ErrInvalid, "", "a condition cannot await", "use Eval or Call for a coroutine"},
	"freed":             {ErrInvalid, "", "an object in the value has been freed", ""},
	"too_deep":          {ErrInvalid, "", "the value contains itself, or is nested deeper than the limit of 100", ""},
	"too_large":         {ErrInvalid, "", "the value is above the limit of 4,000,000 elements or 192 MiB", ""},
	"headless":          {ErrUnsupported, "", "a headless game draws nothing", "launch it without Headless()"},

	"recording":     {ErrRecorder, "", "a recording is being made", "stop it first"},
	"not_recording": {ErrRecorder, "", "no recording is being made", "start one first; a restart of the game ends it"},
	"replaying":     {ErrRecorder, "", "another client is replaying", "wait until it has finished"},

	"no_watch":         {ErrInvalid, "", "there is no such watch: it was stopped, or never started", ""},
	"too_many_watches": {ErrInvalid, "", "64 properties are being watched, which is the limit", "stop a watch"},
	"too_many_nodes":   {ErrInvalid, "", "{detail} nodes match, and a watch follows at most 1,000", "narrow the selector"},
	"no_snapshot":      {ErrInvalid, "", "there is no snapshot to compare with", "take one of the same selector first; those of the latest eight selectors are kept"},
	"threaded_physics": {ErrUnsupported, "", "the game runs its physics on a separate thread, which cannot be asked between ticks", ""},
	"nothing_in_3d":    {ErrNotFound, "nothing to check", "there is no {detail} to check", ""},
	"no_3d_view":       {ErrNotFound, "", "the game has no current 3D camera", ""},
	"no_debug_view":    {ErrUnsupported, "", "the Compatibility renderer cannot draw the {detail} view", "run the game with the Forward+ or the Mobile renderer"},
	"release_build":    {ErrUnsupported, "", "a release build does not keep track of orphans", "use a debug export"},
	"no_leak_check":    {ErrUnknown, "", "no leak check called {name} has been started, or it is not among the latest 16", ""},
	"no_dashcam":       {ErrInvalid, "", "the dashcam is not running", "start it before what you want to see"},
	"dashcam_running":  {ErrInvalid, "", "the dashcam is already running", "stop it first; starting anew drops what it has recorded"},

	"forbidden":     {ErrForbidden, "", "the game does not allow {detail}", "start it with STAGEHAND_ALLOW_UNSAFE=1"},
	"no_operation":  {ErrUnsupported, "", "the game's addon has no operation {name}", "run godot-stagehand setup, and start the game again"},
	"no_such_scene": {ErrUnknown, "", "the scene {detail} does not exist", ""},
	"pointer_busy":  {ErrNotActionable, "waiting for the pointer", "another client is using the pointer", ""},
	"native_window": {ErrUnsupported, "", "input cannot reach a separate window of the desktop", "start the game with --single-window, or turn on display/window/subwindows/embed_subwindows"},
}

// A refusal is a result that is not "ok", in words.
type refusal struct {
	failed *Error
	state  string
}

var undeclared = regexp.MustCompile(`(?:Identifier|Function) "(\w+)`)

func refusalFor(seen sight) refusal {
	w, known := wordings[seen.Code]
	if !known {
		return refusal{failed: failure(ErrInternal, "the agent could not carry out the request (code %q)", seen.Code)}
	}
	if strings.Contains(w.reason, "{") {
		w.reason = strings.TrimRight(strings.NewReplacer(
			"{detail}", seen.Detail, "{name}", strconv.Quote(seen.Detail), "{node}", seen.Node.String(),
			"{value}", variant.Describe(seen.Value), "{nth}", strconv.Itoa(seen.Count+1),
			"{size}", strconv.Itoa(int(seen.Size.X))+"x"+strconv.Itoa(int(seen.Size.Y)),
		).Replace(w.reason), ": ")
	}
	if m := undeclared.FindStringSubmatch(seen.Detail); m != nil {
		w.hint = suggest.Hint(m[1], seen.Names)
	} else if w.kind == ErrUnknown && len(seen.Names) > 0 {
		w.hint = suggest.Hint(seen.Detail, seen.Names)
	}
	failed := failure(w.kind, "%s", w.reason).hint(w.hint)
	if strings.HasSuffix(seen.Code, "_item") || strings.HasSuffix(seen.Code, "_items") {
		failed.with("choices", firstFew(seen.Names))
	}
	return refusal{failed, w.state}
}

func firstFew(names []string) string {
	const most = 30
	if len(names) > most {
		return suggest.Quoted(names[:most]) + " and more"
	}
	return suggest.Quoted(names)
}
