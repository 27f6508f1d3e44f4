package symbols

import (
	"encoding/binary"
	"reflect"
)

// typeSize is the size of Go's internal/abi.Type, which starts every descriptor. Its
// fields are at these offsets: 0 size, 8 bytes that may hold pointers, 20 flags, 21
// alignment, 23 kind, 40 name and 44 its pointer's type. The fields of each kind of type come after it.
const typeSize = 48

// A GoType is a type's descriptor, by which reflection sees a value.
type GoType struct {
	table   *GoTable
	address uint64
}

// TypeAt returns the type described at an address, if one seems to be.
func (t *GoTable) TypeAt(address uint64) (GoType, bool) {
	typ := GoType{t, address}
	alignment := typ.field(21, 1)
	return typ, t.types <= address && address < t.Mutable && address%Word == 0 &&
		reflect.Invalid < typ.Kind() && typ.Kind() <= reflect.UnsafePointer &&
		alignment != 0 && Word%alignment == 0 && typ.field(8, Word) <= typ.field(0, Word) && typ.field(0, Word) < 1<<28
}

func (t GoType) field(offset uint64, width int) uint64 {
	return t.table.memory.Uint(t.address+offset, width)
}

func (t GoType) typeIn(offset uint64) GoType { return GoType{t.table, t.field(offset, Word)} }

// Kind is as in reflect.
func (t GoType) Kind() reflect.Kind { return reflect.Kind(t.field(23, 1) & 0x1f) }

// Name is as reflect prints it, except that it may start with an extra "*".
func (t GoType) Name() string { return t.table.nameAt(t.table.types + t.field(40, 4)).Name }

// Size is that of a value, in bytes.
func (t GoType) Size() int64 { return int64(t.field(0, 4)) }

// IsDirect reports whether an interface holds such a value itself, and not its address.
func (t GoType) IsDirect() bool { return t.Size() == Word && t.field(8, Word) == Word }

// Elem returns the type in an array, a slice or a map, or behind a pointer.
func (t GoType) Elem() GoType {
	if t.Kind() == reflect.Map {
		return t.typeIn(typeSize + Word)
	}
	return t.typeIn(typeSize)
}

// PointerTo returns the type of a pointer to it, which the linker keeps if that has methods.
func (t GoType) PointerTo() (GoType, bool) {
	offset := t.field(44, 4)
	pointer, ok := t.table.TypeAt(t.table.types + offset)
	return pointer, ok && offset != 0
}

// Key returns the type of a map's keys.
func (t GoType) Key() GoType { return t.typeIn(typeSize) }

// A GoField is a field of a struct.
type GoField struct {
	Name               string
	Tag                reflect.StructTag
	Exported, Embedded bool
	Type               GoType
	Offset             int64
}

// Fields returns the fields of a struct.
func (t GoType) Fields() (fields []GoField) {
	const most = 256
	for i := range min(most, t.field(typeSize+2*Word, Word)) {
		record := GoType{t.table, t.field(typeSize+Word, Word) + 3*Word*i}
		field := t.table.nameAt(record.field(0, Word))
		field.Type, field.Offset = record.typeIn(Word), int64(record.field(2*Word, 4))
		fields = append(fields, field)
	}
	return fields
}

// Method returns the function that an interface calls for a method of that name.
func (t GoType) Method(name string) (function uint32, ok bool) {
	const hasMethods, most = 1, 256
	// The list of methods comes after the fields of the type's kind, which take this many words.
	kindWords, known := map[reflect.Kind]uint64{reflect.Struct: 4, reflect.Pointer: 1, reflect.Slice: 1, reflect.Array: 3, reflect.Map: 8}[t.Kind()]
	if t.field(20, 1)&hasMethods == 0 || !known && t.Kind() > reflect.Array && t.Kind() != reflect.String {
		return 0, false
	}
	methods := typeSize + kindWords*Word
	for i := range min(most, t.field(methods+4, 2)) {
		method := methods + t.field(methods+8, 4) + 16*i
		if t.table.nameAt(t.table.types+t.field(method, 4)).Name != name {
			continue
		}
		offset := t.field(method+8, 4)
		if offset < 1<<pcShift { // an index since Go 1.25, and before that an offset
			offset <<= pcShift
		}
		if offset < firstPC<<pcShift {
			offset += firstPC << pcShift
		}
		return t.table.FunctionAt(offset)
	}
	return 0, false
}

// nameAt reads an internal/abi.Name.
func (t *GoTable) nameAt(address uint64) GoField {
	const exported, hasTag, embedded, longest = 1, 2, 8, 1024
	flags, data := t.memory.Uint(address, 1), t.memory.Bytes(address+1, longest)
	next := func() (text string) {
		if size, width := binary.Uvarint(data); width > 0 && size <= uint64(len(data)-width) {
			text, data = string(data[width:][:size]), data[width:][size:]
		}
		return text
	}
	field := GoField{Name: next(), Exported: flags&exported != 0, Embedded: flags&embedded != 0}
	if flags&hasTag != 0 {
		field.Tag = reflect.StructTag(next())
	}
	return field
}
