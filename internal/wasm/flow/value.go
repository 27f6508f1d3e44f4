package flow

import (
	"cmp"
	"slices"
)

// An inputSet has bit i set for Result.Inputs[i].
type inputSet uint64

// A value describes all that a local, an operand or a cell may hold. WebAssembly
// does not tell numbers from pointers, so it describes both. A value is never
// changed once made, so values are shared, and compared by address.
type value struct {
	// As a number it is number plus any multiple of stride. So a stride of 0
	// makes it a constant, and a stride of 1 says nothing about it.
	number, stride int64
	// targets are what it may point to, sorted by compareTargets.
	targets []target
	// content are the inputs whose content it carries.
	content inputSet
	// picked says that bits were picked out of that content, by a mask, a shift or a division.
	picked bool
	// tested are the inputs of which it tells one bit, as the result of comparing such picked bits.
	tested inputSet
	// spare are the inputs that lie past the end of a buffer whose capacity this is. See appendTo.
	spare  inputSet
	length length
}

// A length says that a number is, or tests, the length of the latest text that a library call returned.
type length struct {
	// of is the call's object, or nil if the number is no such thing.
	of   *object
	role role
}

type role uint8

const (
	isLength role = iota
	// isEmpty and isNotEmpty are results of a comparison with zero.
	isEmpty
	isNotEmpty
)

// A target is where a pointer may point: at base+offset in an object, plus any multiple of stride.
type target struct {
	object *object
	// base is where the variable starts, in an object that holds several: the stack
	// or the static data. It is 0 for the stack pointer itself, whose offset is then
	// its address. For a function pointer it is the function's index.
	base           int64
	offset, stride int64
	// latest says that of all that the object stands for, it can only point to what was allocated last.
	latest bool
}

var (
	// unknown is any number, which points nowhere and carries no content.
	unknown = &value{stride: 1}
	zero    = &value{}
)

func pointerTo(targets ...target) *value { return &value{stride: 1, targets: targets} }

func (v *value) isConstant() bool { return v.stride == 0 }

// carrying returns v with the content of more inputs.
func (v *value) carrying(more inputSet) *value {
	if more&^v.content == 0 {
		return v
	}
	result := *v
	result.content |= more
	return &result
}

// anyNumber returns v with its targets and content, and nothing known of it as a number.
func (v *value) anyNumber() *value {
	if v.stride == 1 {
		return v
	}
	result := *v
	result.number, result.stride = 0, 1
	return &result
}

// withoutTargets returns v as a plain number, which points nowhere.
func (v *value) withoutTargets() *value {
	if v.targets == nil {
		return v
	}
	result := *v
	result.targets = nil
	return &result
}

func (v *value) withoutContent() *value { return pointerTo(v.targets...) }

// aged returns v without its claims on the latest allocation of some objects.
func (v *value) aged(isRenewed func(*object) bool) *value {
	isStale := func(t target) bool { return t.latest && isRenewed(t.object) }
	hasStaleTarget, hasStaleLength := slices.ContainsFunc(v.targets, isStale), v.length.of != nil && isRenewed(v.length.of)
	if !hasStaleTarget && !hasStaleLength {
		return v
	}
	result := *v
	result.targets = slices.Clone(v.targets)
	for i, t := range v.targets {
		result.targets[i].latest = t.latest && !isStale(t)
	}
	if hasStaleLength {
		result.length = length{}
	}
	return &result
}

// kept returns v as it may be kept for any time.
func (v *value) kept() *value { return v.aged(func(o *object) bool { return !o.isOnly }) }

// revealedByBranch returns the inputs of which a branch on v gives away a bit.
func (v *value) revealedByBranch() inputSet {
	if v.picked {
		return v.tested | v.content
	}
	return v.tested
}

// join returns a value that covers both a and b, either of which may be nil. If a covers b
// already it returns a itself, which is how callers see that nothing has changed.
func join(a, b *value) *value {
	if a == nil || b == nil || a.covers(b) {
		return cmp.Or(a, b)
	}
	number, stride := joinNumbers(a.number, a.stride, b.number, b.stride)
	measure := a.length
	if measure != b.length {
		measure = length{}
	}
	return &value{number, stride, joinTargets(a.targets, b.targets), a.content | b.content, a.picked || b.picked, a.tested | b.tested, a.spare | b.spare, measure}
}

// covers reports whether v says all that another value does. Most joins find that it does, so this allocates nothing.
func (v *value) covers(other *value) bool {
	if v == other {
		return true
	}
	addsInputs := other.content&^v.content|other.tested&^v.tested|other.spare&^v.spare != 0 || other.picked && !v.picked
	if addsInputs || v.length != other.length && v.length != (length{}) {
		return false
	}
	_, stride := joinNumbers(v.number, v.stride, other.number, other.stride)
	return stride == v.stride && coversTargets(v.targets, other.targets)
}

func compareTargets(a, b target) int {
	if a.object != b.object {
		return a.object.id - b.object.id
	}
	return cmp.Compare(a.base, b.base)
}

// covers reports whether t may point wherever another target in its variable may.
func (t target) covers(other target) bool {
	if t.latest && !other.latest {
		return false
	}
	if t.offset == other.offset && t.stride == other.stride {
		return true
	}
	_, stride := joinNumbers(t.offset, t.stride, other.offset, other.stride)
	return stride == t.stride
}

// joined returns a target that covers two of one variable, and is t itself if it can be.
func (t target) joined(other target) target {
	if t.covers(other) {
		return t
	}
	other.offset, other.stride = joinNumbers(t.offset, t.stride, other.offset, other.stride)
	other.latest = other.latest && t.latest
	return other
}

func coversTargets(a, b []target) bool {
	if len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] {
		return true
	}
	i := 0
	for _, t := range b {
		for i < len(a) && (a[i].object != t.object || a[i].base != t.base) {
			i++
		}
		if i == len(a) || !a[i].covers(t) {
			return false
		}
	}
	return true
}

// joinTargets unites two sorted lists, and returns a itself unless it grew. It keeps
// one target for each variable, so that a pointer which walks along an array soon
// stops changing: offsets 0 and 8 become "0 plus any multiple of 8".
func joinTargets(a, b []target) []target {
	if coversTargets(a, b) {
		return a
	}
	joined := make([]target, 0, max(len(a), len(b))+1)
	for _, t := range b {
		for len(a) > 0 && compareTargets(a[0], t) <= 0 {
			joined, a = append(joined, a[0]), a[1:]
		}
		if last := len(joined) - 1; last >= 0 && compareTargets(joined[last], t) == 0 {
			joined[last] = joined[last].joined(t)
		} else {
			joined = append(joined, t)
		}
	}
	return slices.Clip(append(joined, a...))
}

// mergeTargets sorts targets, and keeps one for each variable.
func mergeTargets(targets []target) []target {
	return joinTargets(nil, slices.SortedFunc(slices.Values(targets), compareTargets))
}

// joinNumbers returns the number and the longest stride that cover two such pairs.
func joinNumbers(m, strideOfM, n, strideOfN int64) (number, stride int64) {
	if strideOfM == 1 { // the commonest case, and division is slow
		return 0, 1
	}
	return normalise(m, gcd(gcd(strideOfM, strideOfN), m-n))
}

// normalise reduces a number by its stride, so that equal sets of numbers are written
// alike. A stride that is huge, or has overflowed, becomes "any number".
func normalise(number, stride int64) (int64, int64) {
	const widest = 1 << 32
	switch {
	case stride == 0:
		return number, 0
	case stride < 0 || stride > widest:
		return 0, 1
	}
	return modulo(number, stride), stride
}

func modulo(n, m int64) int64 { return (n%m + m) % m }

// gcd returns the greatest common divisor. It is negative only for math.MinInt64.
func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
