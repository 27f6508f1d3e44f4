package flow

import (
	"cmp"
	"slices"

	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/wasm/program"
)

// An index says, without following any data, which of the tool's functions lead to a
// function or touch a static variable. It is how a focused pass knows what code that it does not
// follow could get at.
type index struct {
	// readers are the functions that read a variable or a file, name a path or use a socket.
	readers []uint32
	// callers are by function, and include those that take its address.
	callers map[uint32][]uint32
	// mentions are in order of their starts. farthest[i] is the greatest end in mentions[:i+1].
	mentions []mention
	farthest []int64
	users    map[place]*users
	// secretNames are the tool's strings that name a credential or a sensitive path.
	secretNames []string
}

// users are the functions that may read a place, and those of them that may also write it.
type users struct{ all, writers []uint32 }

// sourceEffects are those of the calls that a focused pass starts from.
var sourceEffects = []string{"variable", "environment", "home", "path", "socket"}

func (a *analysis) newIndex() *index {
	x := &index{callers: map[uint32][]uint32{}, users: map[place]*users{}}
	// Besides its own functions, the tool has those of the library that are followed, as Rust's generics are.
	functions, seen := slices.Collect(a.OwnFunctions()), slices.Clone(a.Own)
	for i := 0; i < len(functions); i++ {
		f := functions[i]
		for _, edge := range a.Code[f].Edges {
			switch {
			case edge.Kind == program.Indirect || edge.To == f:
			case a.hasCode(edge.To):
				x.callers[edge.To] = appendNew(x.callers[edge.To], f)
				if !seen[edge.To] {
					seen[edge.To], functions = true, append(functions, edge.To)
				}
			case a.modelOf(edge.To).Has(sourceEffects...):
				x.readers = appendNew(x.readers, f)
			}
		}
		x.mentions = append(x.mentions, a.mentionsIn(f)...)
	}
	for at, address := range a.Words() {
		if a.isStatic(int64(address)) && int64(address) >= a.firstWritable {
			x.mentions = append(x.mentions, mention{start: int64(address), holder: int64(at)})
		}
	}
	x.sortMentions(a.firstWritable)
	for _, s := range a.Strings {
		if a.IsOwn(s) && namesSecret(s.Value) {
			x.secretNames = append(x.secretNames, s.Value)
		}
	}
	return x
}

// appendNew appends a function unless it is the last already.
func appendNew(functions []uint32, f uint32) []uint32 {
	if n := len(functions); n > 0 && functions[n-1] == f {
		return functions
	}
	return append(functions, f)
}

func namesSecret(text string) bool {
	return rules.IsVariableName(text) && rules.IsCredentialName(text) || namesSensitivePath(text)
}

// sortMentions also gives an end to each address that is taken. No table has the sizes of static variables,
// so it reaches to the next such address. Code also takes those of fields, so there it spans a fair struct at least.
func (x *index) sortMentions(firstWritable int64) {
	const least, mostIfConstant = 256, 4096 // the runtime's own tables come after the tool's constants
	slices.SortStableFunc(x.mentions, func(m, n mention) int { return cmp.Compare(m.start, n.start) })
	current, next := int64(endless), int64(endless)
	for i, m := range slices.Backward(x.mentions) {
		if m.end == 0 {
			if m.start != current {
				current, next = m.start, current
			}
			x.mentions[i].end = next
			if m.start < firstWritable {
				x.mentions[i].end = min(next, m.start+mostIfConstant)
			} else if m.holder == 0 {
				x.mentions[i].end = max(next, m.start+least)
			}
		}
	}
	farthest := int64(0)
	for _, m := range x.mentions {
		farthest = max(farthest, m.end)
		x.farthest = append(x.farthest, farthest)
	}
}

// usersOf returns the functions that mention a static place, or a pointer in the data that leads to it.
func (a *analysis) usersOf(p place) *users {
	x := a.index
	if x.users[p] != nil {
		return x.users[p]
	}
	u, seen := &users{}, map[int64]bool{}
	for i, places := 0, []place{p}; i < len(places); i++ {
		after, _ := slices.BinarySearchFunc(x.mentions, places[i].end, func(m mention, end int64) int { return cmp.Compare(m.start, end) })
		first, _ := slices.BinarySearch(x.farthest[:after], places[i].start+1)
		a.spend(1 + (after-first)/16)
		for _, m := range x.mentions[first:after] {
			switch {
			case m.end <= places[i].start || seen[m.holder]:
			case m.holder != 0:
				seen[m.holder], places = true, append(places, exactly(m.holder, int64(a.PointerSize)))
			case m.onlyReads && i == 0:
				u.all = append(u.all, m.function)
			default:
				u.all, u.writers = append(u.all, m.function), append(u.writers, m.function)
			}
		}
	}
	slices.Sort(u.all)
	slices.Sort(u.writers)
	u.all, u.writers = slices.Compact(u.all), slices.Compact(u.writers)
	x.users[p] = u
	return u
}
