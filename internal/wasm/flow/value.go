package flow

import (
	"cmp"
	"slices"
)

// inputSet is a set of sources, a bit for each.
type inputSet uint64

// A value stands for all that a local, an operand or a cell may hold. It is
// never changed, so values are shared and compared by address.
type value struct {
	// As a number it is number plus any multiple of stride. So a stride of 0
	// makes it a constant, and one of 1 says nothing.
	number, stride int64
	// targets are what it may point to, in order.
	targets []target
	// data are the sources whose content it carries.
	content inputSet
	// mixed says that bits were picked out of that content, by a mask, a shift or a division.
	picked bool
	// bits are the sources of which it is one such bit, as the result of a comparison.
	tested inputSet
}

// A target is an offset in a variable, plus any multiple of stride.
type target struct {
	object *object
	// base is where the variable starts, in an object that has several. On the
	// stack it is 0 for the stack pointer itself, and for code it is the function.
	base           int64
	offset, stride int64
}

var (
	unknown = &value{stride: 1}
	zero    = &value{}
)

func pointerTo(targets ...target) *value { return &value{stride: 1, targets: targets} }

func (v *value) isConstant() bool { return v.stride == 0 }

// carrying returns v with more sources.
func (v *value) carrying(more inputSet) *value {
	if more&^v.content == 0 {
		return v
	}
	result := *v
	result.content |= more
	return &result
}

// anyNumber returns v with nothing known of it as a number.
func (v *value) anyNumber() *value {
	if v.stride == 1 {
		return v
	}
	result := *v
	result.number, result.stride = 0, 1
	return &result
}

// withoutTargets returns v with no targets.
func (v *value) withoutTargets() *value {
	if v.targets == nil {
		return v
	}
	result := *v
	result.targets = nil
	return &result
}

// revealedByBranch returns the sources of which a branch on v gives away a bit.
func (v *value) revealedByBranch() inputSet {
	if v.picked {
		return v.tested | v.content
	}
	return v.tested
}

// join returns a value that covers both, which is a itself if that does. Nil covers nothing.
func join(a, b *value) *value {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	number, stride := normalise(a.number, gcd(gcd(a.stride, b.stride), a.number-b.number))
	targets, grew := joinTargets(a.targets, b.targets)
	if !grew && stride == a.stride && b.content&^a.content == 0 && b.tested&^a.tested == 0 && (a.picked || !b.picked) {
		return a
	}
	return &value{number, stride, targets, a.content | b.content, a.picked || b.picked, a.tested | b.tested}
}

func compareTargets(a, b target) int {
	if a.object != b.object {
		return a.object.id - b.object.id
	}
	return cmp.Compare(a.base, b.base)
}

// joinTargets takes lists that are in order. It keeps one target for each variable, so that a pointer which walks along one soon stops changing.
func joinTargets(a, b []target) (joined []target, grew bool) {
	joined = a
	i := 0
	for _, t := range b {
		for i < len(joined) && compareTargets(joined[i], t) < 0 {
			i++
		}
		found := i < len(joined) && compareTargets(joined[i], t) == 0
		if found && joined[i] == t {
			continue
		}
		if found {
			old := joined[i]
			if t.offset, t.stride = normalise(old.offset, gcd(gcd(old.stride, t.stride), old.offset-t.offset)); t.stride == old.stride {
				continue
			}
		}
		if !grew {
			joined, grew = slices.Clone(a), true
		}
		if found {
			joined[i] = t
		} else {
			joined = slices.Insert(joined, i, t)
		}
	}
	return joined, grew
}

// normalise puts a number and its stride in their one normal form.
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

// gcd is negative only where a number has no absolute value.
func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
