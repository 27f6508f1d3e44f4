// Package tree is the one form into which JavaScript and Python are both translated.
// It has few constructs. The rest become calls of the models in rules/models.
package tree

// An Op is a kind of node. Its comment lists the node's parts.
type Op string

// The expressions.
const (
	Text      Op = "text"    // Name
	Number    Op = "number"  // Number
	Boolean   Op = "boolean" // Number, which is 0 or 1
	Undefined Op = "undefined"
	Null      Op = "null"
	Name      Op = "name"     // Name
	Builtin   Op = "builtin"  // Name, in the models, where the server's code cannot replace it
	Template  Op = "template" // the parts, which become one text
	Array     Op = "array"    // items or Spreads; as a target, Defaults too
	Object    Op = "object"   // Fields or Spreads
	Field     Op = "field"    // key, value
	Spread    Op = "spread"   // a list
	// Named and SpreadNamed are Python's name=value and **values.
	Named       Op = "named"
	SpreadNamed Op = "spread-named"
	Default     Op = "default"  // target, value
	Get         Op = "get"      // object; Name
	Index       Op = "index"    // object, key
	Call        Op = "call"     // function, arguments
	New         Op = "new"      // function, arguments
	Function    Op = "function" // Array of targets, body, and perhaps the Text of its documentation; Name
	Class       Op = "class"    // Array of bases, body; Name. JavaScript's classes become functions.
	Assign      Op = "assign"   // target, value
	Declare     Op = "declare"  // target, value
	Delete      Op = "delete"   // a Get or an Index
	Binary      Op = "binary"   // left, right; Name is the operator as JavaScript writes it
	And         Op = "and"      // left, right
	Or          Op = "or"       // left, right
	Coalesce    Op = "coalesce" // left, right
	Not         Op = "not"      // operand
	Choice      Op = "choice"   // test, then, else
	Await       Op = "await"    // operand
	Yield       Op = "yield"    // a list of what is yielded
)

// The statements. A Block or a Sequence may be an expression too, whose value is its last.
const (
	Block    Op = "block"    // statements, in a scope of their own
	Sequence Op = "sequence" // statements
	If       Op = "if"       // test, then, else
	Switch   Op = "switch"   // value, and for each case a Field of its value, or Undefined, and its body; Number is the default's place, or -1
	Loop     Op = "loop"     // test, body, update
	ForEach  Op = "for-each" // target, list, body
	Label    Op = "label"    // body; Number is how many Labels of its function are around it
	Jump     Op = "jump"     // Number is that of the Label to whose end it goes
	Return   Op = "return"   // value
	Throw    Op = "throw"    // value
	Try      Op = "try"      // body, target, handler
	Finally  Op = "finally"  // body, last
)

// Traits say more of a Function or a Call.
type Traits uint8

// The traits. python/lower.py has the same numbers.
const (
	Async Traits = 1 << iota
	Generator
	// Arrow is a function that has no "this" of its own.
	Arrow
	UsesArguments
	// Optional is a call that is left out if there is no function.
	Optional
)

// A Node is an expression or a statement.
type Node struct {
	Op     Op      `json:"op"`
	Name   string  `json:"name"`
	Number float64 `json:"number"`
	Traits Traits  `json:"traits"`
	Kids   []*Node `json:"kids"`
	// At is for [Program.Place]. It is 0 in a model.
	At int `json:"at"`
}

// Walk visits a node and all below it. A node may be a part of several, as the target of x += 1 is, and its own parts are visited once.
func (n *Node) Walk(visit func(*Node)) { n.walk(visit, map[*Node]bool{}) }

func (n *Node) walk(visit func(*Node), seen map[*Node]bool) {
	visit(n)
	if len(n.Kids) == 0 || seen[n] {
		return
	}
	seen[n] = true
	for _, kid := range n.Kids {
		kid.walk(visit, seen)
	}
}
