package variant

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
)

var errCutShort = errors.New("the encoded value is cut short")

// Unmarshal decodes one value. A [PackedByteArray] in it shares data's memory.
func Unmarshal(data []byte) (any, error) {
	r := reader{in: data}
	value := r.value(MaxDepth + envelopeDepth)
	if r.err != nil {
		return nil, r.err
	}
	if len(r.in) > 0 {
		return nil, fmt.Errorf("%d bytes follow the encoded value", len(r.in))
	}
	return value, nil
}

// A reader keeps its first error, and reads zeros from then on.
type reader struct {
	in  []byte
	err error
}

func (r *reader) value(depth int) any {
	if depth < 0 {
		r.fail(errTooDeep)
	}
	header := r.u32()
	code, wide := header&0xff, header&flagWide != 0
	switch code {
	case codeNil:
		return nil
	case codeBool:
		return r.u32() != 0
	case codeInt:
		if wide {
			return int64(r.u64())
		}
		return int64(int32(r.u32()))
	case codeFloat:
		return r.real(wide)
	case codeString:
		return string(r.bytes())
	case codeStringName:
		return StringName(r.bytes())
	case codeNodePath:
		return r.nodePath()
	case codeRID:
		return RID(r.u64())
	case codeCallable:
		return marker{}
	case codeSignal:
		return Signal{Name: string(r.bytes()), ID: int64(r.u64())}
	case codeArray:
		return r.array(header, depth)
	case codeDictionary:
		dict := Dictionary{Key: r.typed(header, flagTypedFirst), Elem: r.typed(header, flagTypedSecond)}
		for n := r.count(); n > 0 && r.err == nil; n-- {
			dict.Entries = append(dict.Entries, Entry{r.value(depth - 1), r.value(depth - 1)})
		}
		return dict
	}
	if int(code) >= len(types) || types[code] == of[Object]() {
		r.fail(fmt.Errorf("unexpected Variant type %d", code))
		return nil
	}
	v := reflect.New(types[code]).Elem()
	r.plain(v, isWide(v.Type()) && wide || v.Type() == of[PackedFloat64Array]())
	return v.Interface()
}

func (r *reader) array(header uint32, depth int) any {
	array := Array{Elem: r.typed(header, flagTypedFirst)}
	for n := r.count(); n > 0 && r.err == nil; n-- {
		array.Items = append(array.Items, r.value(depth-1))
	}
	if items := array.Items; len(items) == 4 && items[0] == any(marker{}) {
		id, _ := items[1].(int64)
		class, _ := items[2].(string)
		path, _ := items[3].(string)
		return Object{id, class, path}
	}
	return array
}

// typed reads the type code of a container's keys or elements. The agent sends
// containers of objects untyped, so class and script types never arrive.
func (r *reader) typed(header, flag uint32) uint32 {
	if header&(flag<<1) != 0 {
		r.fail(errors.New("unexpected container of objects"))
	}
	if header&flag == 0 {
		return 0
	}
	return r.u32()
}

// plain fills a math type or a packed array, number by number.
func (r *reader) plain(v reflect.Value, wide bool) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			r.plain(v.Field(i), wide)
		}
		if basis, ok := v.Addr().Interface().(*Basis); ok {
			*basis = basis.transposed()
		}
	case reflect.Slice:
		if v.Type() == of[PackedByteArray]() {
			v.SetBytes(r.bytes())
			return
		}
		n := r.count()
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			r.plain(v.Index(i), wide)
		}
	case reflect.String:
		v.SetString(strings.TrimSuffix(string(r.bytes()), "\x00"))
	case reflect.Int64:
		v.SetInt(int64(r.u64()))
	case reflect.Int, reflect.Int32:
		v.SetInt(int64(int32(r.u32())))
	default:
		v.SetFloat(r.real(wide))
	}
}

func (r *reader) nodePath() NodePath {
	names, subnames := r.count(), r.count()
	var path strings.Builder
	if r.u32()&1 != 0 {
		path.WriteByte('/')
	}
	for i := range names + subnames {
		if i >= names {
			path.WriteByte(':')
		} else if i > 0 {
			path.WriteByte('/')
		}
		path.Write(r.bytes())
	}
	return NodePath(path.String())
}

// count reads a number of elements, each of which takes at least four bytes.
func (r *reader) count() int {
	n := int(r.u32() &^ (1 << 31))
	if n > len(r.in)/4 {
		r.fail(errCutShort)
		return 0
	}
	return n
}

func (r *reader) bytes() []byte {
	n := uint64(r.u32())
	padded := n + -n&3
	if padded > uint64(len(r.in)) {
		r.fail(errCutShort)
		return nil
	}
	data := r.in[:n:n]
	r.in = r.in[padded:]
	return data
}

func (r *reader) real(wide bool) float64 {
	if wide {
		return math.Float64frombits(r.u64())
	}
	return float64(math.Float32frombits(r.u32()))
}

func (r *reader) u32() uint32 {
	if len(r.in) < 4 {
		r.fail(errCutShort)
		return 0
	}
	n := binary.LittleEndian.Uint32(r.in)
	r.in = r.in[4:]
	return n
}

func (r *reader) u64() uint64 { return uint64(r.u32()) | uint64(r.u32())<<32 }

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.in = nil
}
