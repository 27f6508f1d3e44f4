package bench

import (
	"reflect"

	"github.com/sandboxscan/sandboxscan"
)

// deepCopy returns a trace that shares nothing with the given one but its strings. It goes by
// reflection, so that it covers a new field too. An encoding would not keep every byte and nil.
func deepCopy(trace sandboxscan.Trace) sandboxscan.Trace {
	unshare(reflect.ValueOf(&trace).Elem())
	return trace
}

// unshare replaces all that a value refers to with copies.
func unshare(v reflect.Value) {
	kind := v.Kind()
	switch {
	case !v.CanSet() || v.IsZero():
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			unshare(field)
		}
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			unshare(v.Index(i))
		}
	case kind == reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, copyOf(value))
		}
		v.Set(copied)
	}
}

func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	unshare(copied)
	return copied
}
