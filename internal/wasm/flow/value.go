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
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	number, stride := joinNumbers(a.number, a.stride, b.number, b.stride)
	targets, grew := joinTargets(a.targets, b.targets)
	addsInputs := b.content&^a.content|b.tested&^a.tested|b.spare&^a.spare != 0 || b.picked && !a.picked
	measure := a.length
	if measure != b.length {
		measure = length{}
	}
	if !grew && !addsInputs && stride == a.stride && measure == a.length {
		return a
	}
	return &value{number, stride, targets, a.content | b.content, a.picked || b.picked, a.tested | b.tested, a.spare | b.spare, measure}
}

func compareTargets(a, b target) int {
	if a.object != b.object {
		return a.object.id - b.object.id
	}
	return cmp.Compare(a.base, b.base)
}

// joinTargets unites two sorted lists, and returns a itself unless it grew. It keeps
// one target for each variable, so that a pointer which walks along an array soon
// stops changing: offsets 0 and 8 become "0 plus any multiple of 8".
func joinTargets(a, b []target) (joined []target, grew bool) {
	joined = a
	i := 0
	for _, t := range b {
		for i < len(joined) && compareTargets(joined[i], t) < 0 {
			i++
		}
		replaced := 0
		if i < len(joined) && compareTargets(joined[i], t) == 0 {
			old := joined[i]
			t.offset, t.stride = joinNumbers(old.offset, old.stride, t.offset, t.stride)
			t.latest = t.latest && old.latest
			if t.stride == old.stride && t.latest == old.latest {
				continue
			}
			replaced = 1
		}
		if !grew {
			joined, grew = slices.Clone(a), true
		}
		joined = slices.Replace(joined, i, i+replaced, t)
	}
	return joined, grew
}

// mergeTargets sorts targets, and keeps one for each variable.
func mergeTargets(targets []target) []target {
	merged, _ := joinTargets(nil, slices.SortedFunc(slices.Values(targets), compareTargets))
	return merged
}

// joinNumbers returns the number and the longest stride that cover two such pairs.
func joinNumbers(m, strideOfM, n, strideOfN int64) (number, stride int64) {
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
