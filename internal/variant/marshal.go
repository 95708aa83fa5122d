package variant

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
)

// Marshal converts a Go value as [From] does, and encodes it.
func Marshal(v any) ([]byte, error) {
	value, err := converter{}.from(reflect.ValueOf(v), MaxDepth+envelopeDepth)
	if err != nil {
		return nil, err
	}
	w := writer{out: make([]byte, 0, 256), forEngine: true}
	w.value(value)
	return w.out, nil
}

type writer struct {
	out []byte
	// forEngine allows for the engine dropping a byte order mark that starts a string.
	forEngine bool
}

func (w *writer) value(value any) {
	switch v := value.(type) {
	case nil:
		w.u32(codeNil)
	case bool:
		w.u32(codeBool)
		w.u32(bit(v, 1))
	case int64:
		w.u32(codeInt | flagWide)
		w.u64(uint64(v))
	case string:
		w.u32(codeString)
		w.text(v)
	case StringName:
		w.u32(codeStringName)
		w.text(string(v))
	case NodePath:
		w.nodePath(string(v))
	case RID:
		w.u32(codeRID)
		w.u64(uint64(v))
	case marker:
		w.u32(codeCallable)
	case Object:
		w.value(Array{Items: []any{marker{}, v.ID, v.Class, v.Path}})
	case Signal:
		w.u32(codeSignal)
		w.text(v.Name)
		w.u64(uint64(v.ID))
	case Array:
		w.container(codeArray, v.Elem, 0, len(v.Items))
		for _, item := range v.Items {
			w.value(item)
		}
	case Dictionary:
		w.container(codeDictionary, v.Key, v.Elem, len(v.Entries))
		for _, entry := range v.Entries {
			w.value(entry.Key)
			w.value(entry.Value)
		}
	default:
		t := reflect.TypeOf(v)
		wide := isWide(t)
		w.u32(codes[t] | bit(wide, flagWide))
		w.plain(reflect.ValueOf(v), wide)
	}
}

// plain writes a math type or a packed array, number by number.
func (w *writer) plain(v reflect.Value, wide bool) {
	switch v.Kind() {
	case reflect.Struct:
		if v.Type() == of[Basis]() {
			v = reflect.ValueOf(v.Interface().(Basis).transposed())
		}
		for i := range v.NumField() {
			w.plain(v.Field(i), wide)
		}
	case reflect.Slice:
		if v.Type() == of[PackedByteArray]() {
			w.bytes(string(v.Bytes()))
			return
		}
		w.u32(uint32(v.Len()))
		for i := range v.Len() {
			w.plain(v.Index(i), wide)
		}
	case reflect.String:
		w.text(v.String() + "\x00")
	case reflect.Int64:
		w.u64(uint64(v.Int()))
	case reflect.Int, reflect.Int32:
		w.u32(uint32(v.Int()))
	default:
		if wide {
			w.u64(math.Float64bits(v.Float()))
		} else {
			w.u32(math.Float32bits(float32(v.Float())))
		}
	}
}

func (w *writer) container(code, first, second uint32, size int) {
	w.u32(code | bit(first != 0, flagTypedFirst) | bit(second != 0, flagTypedSecond))
	for _, typed := range []uint32{first, second} {
		if typed != 0 {
			w.u32(typed)
		}
	}
	w.u32(uint32(size))
}

func (w *writer) nodePath(path string) {
	nodes, properties, _ := strings.Cut(path, ":")
	names := strings.FieldsFunc(nodes, func(r rune) bool { return r == '/' })
	subnames := strings.FieldsFunc(properties, func(r rune) bool { return r == ':' })
	w.u32(codeNodePath)
	w.u32(uint32(len(names)) | 1<<31)
	w.u32(uint32(len(subnames)))
	w.u32(bit(strings.HasPrefix(path, "/"), 1))
	for _, name := range append(names, subnames...) {
		w.text(name)
	}
}

func (w *writer) text(s string) {
	if w.forEngine && strings.HasPrefix(s, "\ufeff") {
		s = "\ufeff" + s
	}
	w.bytes(s)
}

func (w *writer) bytes(s string) {
	w.u32(uint32(len(s)))
	w.out = append(w.out, s...)
	w.out = append(w.out, "\x00\x00\x00"[:-len(s)&3]...)
}

func (w *writer) u32(n uint32) { w.out = binary.LittleEndian.AppendUint32(w.out, n) }
func (w *writer) u64(n uint64) { w.out = binary.LittleEndian.AppendUint64(w.out, n) }

func bit(on bool, flag uint32) uint32 {
	if on {
		return flag
	}
	return 0
}
