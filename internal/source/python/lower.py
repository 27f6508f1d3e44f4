"""Translates Python into the tree of package tree. It parses, and runs nothing that it reads.

Each line of input is a request in JSON, and gets one line of output. The first line of output lists the standard library."""
import ast
import json
import re
import sys

ASYNC, GENERATOR = 1, 2
MAX_NESTING, MAX_LABELS = 2000, 60

CODING = re.compile(r"(?:.*[\r\n]+)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
PLAIN_CODING = re.compile(r"(?i)utf[-_]?8|(us-)?ascii|latin|iso[-_]?8859|cp125")

OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**", ast.MatMult: "*",
    ast.LShift: "<<", ast.RShift: ">>", ast.BitOr: "|", ast.BitXor: "^", ast.BitAnd: "&",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Is: "===", ast.IsNot: "!==",
}


class Refused(Exception):
    pass


class Translator:
    def __init__(self, package, base):
        self.package, self.base = package, base
        self.line, self.depth, self.temporaries = 1, 0, 0
        self.imports = []
        # These are of the function in hand.
        self.outer_names, self.labels, self.yields, self.first_parameter, self.handled = set(), 0, False, None, None

    def node(self, op, *kids, name="", number=0):
        return [op, name, number, 0, self.base + self.line, list(kids)]

    def text(self, value):
        return self.node("text", name=value)

    def name(self, name):
        return self.node("name", name=name)

    def builtin(self, name, *arguments):
        return self.node("call", self.node("builtin", name=name), *arguments)

    def temporary(self):
        self.temporaries += 1
        return f"the value {self.temporaries}"

    def visit(self, source):
        if source is None:
            return self.node("null")
        outer, self.line = self.line, getattr(source, "lineno", self.line)
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise RecursionError
        method = getattr(self, "on_" + type(source).__name__, None)
        made = method(source) if method else self.builtin("_unknown")
        self.line, self.depth = outer, self.depth - 1
        return made

    def each(self, sources):
        return [self.visit(source) for source in sources]

    def sequence(self, statements):
        return self.node("sequence", *self.each(statements))

    def bind(self, name, value):
        return self.node("assign" if name in self.outer_names else "declare", self.name(name), value)

    def store(self, target, value):
        if isinstance(target, ast.Name):
            return self.bind(target.id, value)
        return self.node("declare", self.visit(target), value)

    # Expressions.

    def on_Constant(self, e):
        if isinstance(e.value, bool):
            return self.node("boolean", number=int(e.value))
        if isinstance(e.value, (int, float)):
            return self.node("number", number=max(-1e300, min(e.value, 1e300)))
        if isinstance(e.value, str):
            return self.text(e.value.encode(errors="replace").decode())
        if isinstance(e.value, bytes):
            return self.builtin("_asBytes", self.builtin("_recode", self.text(e.value.hex()), self.text("from hex")), self.node("boolean", number=1))
        return self.node("null")

    def on_Name(self, e):
        return self.name(e.id)

    def on_JoinedStr(self, e):
        return self.node("template", *self.each(e.values))

    def on_FormattedValue(self, e):
        value = self.visit(e.value)
        if e.conversion in (ord("r"), ord("a")):
            value = self.builtin("repr", value)
        return self.builtin("format", value, self.visit(e.format_spec)) if e.format_spec else value

    def on_List(self, e):
        return self.node("array", *self.each(e.elts))

    on_Tuple = on_List

    def on_Set(self, e):
        return self.builtin("set", self.on_List(e))

    def on_Starred(self, e):
        return self.node("spread", self.visit(e.value))

    def on_Dict(self, e):
        pairs = zip(e.keys, self.each(e.values))
        return self.node("object", *[self.node("field", self.visit(key), value) if key else self.node("spread", value) for key, value in pairs])

    def on_Attribute(self, e):
        return self.node("get", self.visit(e.value), name=e.attr)

    def on_Subscript(self, e):
        if not isinstance(e.slice, ast.Slice):
            return self.node("index", self.visit(e.value), self.visit(e.slice))
        return self.builtin("_sliced", *self.each([e.value, e.slice.lower, e.slice.upper, e.slice.step]))

    def on_Call(self, e):
        if isinstance(e.func, ast.Name) and e.func.id == "super" and self.first_parameter:
            return self.builtin("_super", self.name("__class__"), self.name(self.first_parameter))
        named = [self.node("named", self.visit(k.value), name=k.arg) if k.arg else self.node("spread-named", self.visit(k.value)) for k in e.keywords]
        return self.node("call", self.visit(e.func), *self.each(e.args), *named)

    def on_BinOp(self, e):
        return self.node("binary", self.visit(e.left), self.visit(e.right), name=OPERATORS[type(e.op)])

    def on_UnaryOp(self, e):
        if isinstance(e.op, ast.Not):
            return self.node("not", self.visit(e.operand))
        first = self.node("number", number=-1 if isinstance(e.op, ast.Invert) else 0)
        return self.node("binary", first, self.visit(e.operand), name="+" if isinstance(e.op, ast.UAdd) else "-")

    def chain(self, op, parts):
        whole = parts[0]
        for part in parts[1:]:
            whole = self.node(op, whole, part)
        return whole

    def on_BoolOp(self, e):
        return self.chain("and" if isinstance(e.op, ast.And) else "or", self.each(e.values))

    def on_Compare(self, e):
        def compare(op, left, right):
            if not isinstance(op, (ast.In, ast.NotIn)):
                return self.node("binary", left, right, name=OPERATORS[type(op)])
            test = self.builtin("_contains", right, left)
            return test if isinstance(op, ast.In) else self.node("not", test)

        left, tests = self.visit(e.left), []
        for op, operand in zip(e.ops, e.comparators):
            right, kept = self.visit(operand), self.temporary()
            tests.append(compare(op, left, right if operand is e.comparators[-1] else self.bind(kept, right)))
            left = self.name(kept)
        return self.chain("and", tests)

    def on_IfExp(self, e):
        return self.node("choice", *self.each([e.test, e.body, e.orelse]))

    def on_NamedExpr(self, e):
        return self.store(e.target, self.visit(e.value))

    def on_Await(self, e):
        return self.node("await", self.visit(e.value))

    def on_Yield(self, e):
        self.yields = True
        return self.node("yield", self.node("array", self.visit(e.value)))

    def on_YieldFrom(self, e):
        self.yields = True
        return self.node("yield", self.visit(e.value))

    def comprehension(self, generators, item):
        """The first iterable is worked out outside, where a class's names are seen."""
        body = self.node("yield", self.node("array", item))
        for i, generator in reversed(list(enumerate(generators))):
            for test in reversed(generator.ifs):
                body = self.node("if", self.visit(test), body, self.node("sequence"))
            body = self.node("for-each", self.visit(generator.target), self.visit(generator.iter) if i else self.name("the items"), body)
        function = self.node("function", self.node("array", self.name("the items")), body)
        function[3] = GENERATOR
        return self.node("call", function, self.visit(generators[0].iter))

    def on_ListComp(self, e):
        return self.comprehension(e.generators, self.visit(e.elt))

    on_GeneratorExp = on_ListComp

    def on_SetComp(self, e):
        return self.builtin("set", self.on_ListComp(e))

    def on_DictComp(self, e):
        return self.builtin("dict", self.comprehension(e.generators, self.node("array", self.visit(e.key), self.visit(e.value))))

    # Functions and classes.

    def parameters(self, a):
        def parameter(argument, default):
            return self.node("default", self.name(argument.arg), self.visit(default)) if default else self.name(argument.arg)

        positional = a.posonlyargs + a.args
        made = [parameter(*pair) for pair in zip(positional, [None] * (len(positional) - len(a.defaults)) + a.defaults)]
        if a.vararg or a.kwonlyargs:
            made.append(self.node("spread", self.name(a.vararg.arg if a.vararg else "the rest")))
        made += [parameter(*pair) for pair in zip(a.kwonlyargs, a.kw_defaults)]
        if a.kwarg:
            made.append(self.node("spread-named", self.name(a.kwarg.arg)))
        return self.node("array", *made)

    def function(self, source, name, body):
        parameters, positional = self.parameters(source.args), source.args.posonlyargs + source.args.args
        outer = self.outer_names, self.labels, self.yields, self.first_parameter, self.handled
        self.outer_names, self.labels, self.yields, self.handled = set(), 0, False, None
        self.first_parameter = positional[0].arg if positional else None
        function = self.node("function", parameters, body(), name=name)
        function[3] = (GENERATOR if self.yields else 0) | (ASYNC if isinstance(source, ast.AsyncFunctionDef) else 0)
        self.outer_names, self.labels, self.yields, self.first_parameter, self.handled = outer
        return function

    def on_Lambda(self, e):
        return self.function(e, "", lambda: self.node("return", self.visit(e.body)))

    def effects(self, sources):
        """Of expressions that Python works out and we need no value of, only those with a call can do anything."""
        return self.each([e for e in sources if e and any(isinstance(part, ast.Call) for part in ast.walk(e))])

    def decorated(self, s, value):
        for decorator in reversed(s.decorator_list):
            value = self.builtin("_decorate", self.visit(decorator), value)
        return self.bind(s.name, value)

    def on_FunctionDef(self, s):
        function, documentation = self.function(s, s.name, lambda: self.sequence(s.body)), ast.get_docstring(s)
        if documentation:
            function[5].append(self.on_Constant(ast.Constant(documentation)))
        a = s.args
        annotations = [argument.annotation for argument in [*a.posonlyargs, *a.args, a.vararg, *a.kwonlyargs, a.kwarg] if argument]
        return self.node("sequence", *self.effects([*a.defaults, *a.kw_defaults, *annotations, s.returns]), self.decorated(s, function))

    on_AsyncFunctionDef = on_FunctionDef

    def on_ClassDef(self, s):
        annotated = [a for a in s.body if isinstance(a, ast.AnnAssign) and isinstance(a.target, ast.Name)]
        fields = [self.node("field", self.text(a.target.id), self.text(ast.unparse(a.annotation))) for a in annotated]
        body = self.node("sequence", self.node("declare", self.name("__annotations__"), self.node("object", *fields)), *self.each(s.body))
        made = self.node("class", self.node("array", *self.each(s.bases)), body, name=s.name)
        return self.node("sequence", *self.effects([k.value for k in s.keywords]), self.decorated(s, made))

    # Statements.

    def on_Expr(self, s):
        return self.visit(s.value)

    def on_Pass(self, s):
        return self.node("sequence")

    def on_Assert(self, s):
        return self.node("or", self.visit(s.test), self.visit(s.msg))

    def on_Global(self, s):
        self.outer_names.update(s.names)
        return self.node("sequence")

    on_Nonlocal = on_Global

    def on_Assign(self, s):
        value = self.visit(s.value)
        for target in s.targets:
            if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Slice):
                value = self.builtin("_setSlice", *self.each([target.value, target.slice.lower, target.slice.upper]), value)
            else:
                value = self.store(target, value)
        return value

    def on_AnnAssign(self, s):
        return self.node("sequence", *self.effects([s.annotation]), *([self.store(s.target, self.visit(s.value))] if s.value else []))

    def on_AugAssign(self, s):
        return self.store(s.target, self.node("binary", self.visit(s.target), self.visit(s.value), name=OPERATORS[type(s.op)]))

    def on_Delete(self, s):
        return self.node("sequence", *[self.node("delete", self.visit(target)) for target in s.targets])

    def on_Return(self, s):
        return self.node("return", self.visit(s.value))

    def on_If(self, s):
        return self.node("if", self.visit(s.test), self.sequence(s.body), self.sequence(s.orelse))

    def loop(self, s, make):
        first = self.labels
        self.labels += 2
        if self.labels > MAX_LABELS:
            raise Refused(f"it has over {MAX_LABELS // 2} loops in one another, which is the limit")
        turn = self.node("label", self.sequence(s.body), number=first + 1)
        self.labels = first
        # An else clause lies in the loop's label, but its own jumps go to the loop outside.
        if not s.orelse:
            return self.node("label", make(turn), number=first)
        ended = self.temporary()
        loop = self.node("label", self.node("sequence", make(turn), self.bind(ended, self.node("boolean", number=1))), number=first)
        return self.node("sequence", self.bind(ended, self.node("boolean")), loop, self.node("if", self.name(ended), self.sequence(s.orelse), self.node("sequence")))

    def on_While(self, s):
        return self.loop(s, lambda turn: self.node("loop", self.visit(s.test), turn, self.node("sequence")))

    def on_For(self, s):
        return self.loop(s, lambda turn: self.node("for-each", self.visit(s.target), self.visit(s.iter), turn))

    on_AsyncFor = on_For

    def jump(self, labels_out):
        if self.labels == 0:
            raise SyntaxError("break or continue outside a loop", ("", self.line, 0, ""))
        return self.node("jump", number=self.labels - labels_out)

    def on_Break(self, s):
        return self.jump(2)

    def on_Continue(self, s):
        return self.jump(1)

    def on_Raise(self, s):
        if s.exc is None:
            return self.node("throw", self.name(self.handled or "the error"))
        cause = self.visit(s.cause) if s.cause or not self.handled else self.name(self.handled)
        return self.node("throw", self.builtin("_raised", self.visit(s.exc), cause))

    def on_Try(self, s):
        body = self.sequence(s.body)
        if s.handlers:
            outer, error, ended = self.handled, self.temporary(), self.temporary()
            self.handled = error
            handler = self.node("throw", self.name(error))
            for h in reversed(s.handlers):
                self.line = h.lineno
                test = self.node("call", self.node("builtin", name="isinstance"), self.name(error), self.visit(h.type)) if h.type else self.node("boolean", number=1)
                first = [self.builtin("_handling", self.name(error))] + ([self.bind(h.name, self.name(error))] if h.name else [])
                handler = self.node("if", test, self.node("sequence", *first, self.sequence(h.body)), handler)
            self.handled = outer
            if s.orelse:
                body = self.node("sequence", body, self.bind(ended, self.node("boolean", number=1)))
            body = self.node("try", body, self.name(error), handler)
            if s.orelse:
                body = self.node("sequence", self.bind(ended, self.node("boolean")), body, self.node("if", self.name(ended), self.sequence(s.orelse), self.node("sequence")))
        return self.node("finally", body, self.sequence(s.finalbody)) if s.finalbody else body

    on_TryStar = on_Try

    def on_With(self, s):
        body = self.sequence(s.body)
        for item in reversed(s.items):
            manager = self.temporary()
            entered = self.builtin("_enter", self.name(manager))
            if "suppress" in ast.unparse(item.context_expr):
                body = self.node("try", body, self.name(self.temporary()), self.node("sequence"))
            first = self.store(item.optional_vars, entered) if item.optional_vars else entered
            body = self.node("sequence", self.bind(manager, self.visit(item.context_expr)), first, self.node("finally", body, self.builtin("_leave", self.name(manager))))
        return body

    on_AsyncWith = on_With

    def on_Match(self, s):
        subject, rest = self.temporary(), self.node("sequence")
        for case in reversed(s.cases):
            tests = [self.pattern(case.pattern, self.name(subject))] + ([self.visit(case.guard)] if case.guard else [])
            rest = self.node("if", self.chain("and", tests), self.sequence(case.body), rest)
        return self.node("sequence", self.bind(subject, self.visit(s.subject)), rest)

    def pattern(self, p, value):
        """Only constants are told apart. A name in any other pattern gets what is not known of the whole."""
        if isinstance(p, ast.MatchValue):
            return self.node("binary", value, self.visit(p.value), name="==")
        if isinstance(p, ast.MatchOr):
            return self.chain("or", [self.pattern(option, value) for option in p.patterns])
        if isinstance(p, ast.MatchAs) and p.pattern is None:
            return self.node("sequence", self.bind(p.name or "_", value), self.node("boolean", number=1))
        names = [part.name for part in ast.walk(p) if getattr(part, "name", None)]
        return self.node("sequence", *[self.bind(name, self.builtin("_unknown", value)) for name in names], self.builtin("_perhaps"))

    def imported(self, module):
        self.imports.append({"name": module, "line": self.line})
        return self.builtin("_importModule", self.text(module))

    def on_Import(self, s):
        def one(alias):
            if alias.asname:
                return self.bind(alias.asname, self.imported(alias.name))
            top = alias.name.partition(".")[0]
            return self.node("sequence", self.imported(alias.name), self.bind(top, self.imported(top)))

        return self.node("sequence", *map(one, s.names))

    def on_ImportFrom(self, s):
        parts = self.package.split(".") if self.package else []
        module = ".".join((parts[:len(parts) - s.level + 1] if s.level else []) + ([s.module] if s.module else []))

        def one(alias):
            if alias.name == "*":
                return self.builtin("_copy", self.builtin("_scope"), self.imported(module))
            self.imports.append({"name": f"{module}.{alias.name}", "optional": True})
            return self.bind(alias.asname or alias.name, self.builtin("_member", self.imported(module), self.text(module), self.text(alias.name)))

        return self.node("sequence", *map(one, s.names))


def translate(request):
    translator = Translator(request["package"], request["base"])
    coding = CODING.match(request["code"])
    if coding and not PLAIN_CODING.match(coding[1]):
        return {"failure": "names an encoding under which it may be other code", "line": 1}
    try:
        body = translator.sequence(ast.parse(request["code"]).body)
    except (SyntaxError, ValueError) as error:
        return {"failure": f"does not parse ({getattr(error, 'msg', error)})", "line": getattr(error, "lineno", 0) or 1}
    except (RecursionError, MemoryError):
        return {"failure": f"is nested over {MAX_NESTING} deep, or deeper than Python allows", "line": translator.line}
    except Refused as error:
        return {"failure": f"is refused: {error}", "line": translator.line}
    # A flat list of the nodes, each before its parts, can be read at any depth.
    nodes, waiting = [], [body]
    while waiting:
        op, name, number, traits, at, kids = waiting.pop()
        nodes.append({"op": op, "name": name, "number": number, "traits": traits, "at": at, "parts": len(kids)})
        waiting.extend(reversed(kids))
    return {"nodes": nodes, "imports": translator.imports}


sys.setrecursionlimit(5 * MAX_NESTING)
print(json.dumps(sorted(sys.stdlib_module_names)), flush=True)
for line in sys.stdin.buffer:
    print(json.dumps(translate(json.loads(line))), flush=True)
