package flow

import "slices"

// applyWrites puts what a function has mixed where it can. For an output stream, that is a flow.
func (a *analysis) applyWrites(c *modelCall, g *gathering, made *object, mixed *value) {
	written := g.variables
	switch {
	case c.Has("print"), c.Has("stream") && !a.isMadeByTool(c.argFor("stream")):
		if a.noteRoutes(mixed.content, Output, c); !c.Has("mixes") {
			return
		}
	case c.Has("exit"):
		a.noteRoutes(c.argFor("exit").content, ExitCode, c)
		return
	case c.Has("into"), c.Has("stream"):
		first := max(c.Index("into"), c.Index("stream"))
		last := first + 1
		if a.isTypeWord(c.arg(first)) || c.Has("interface") {
			last++
		}
		written = a.gather(plainly, c.args[min(first, len(c.args)):min(last, len(c.args))]...).variables
	case c.Has("pure"), c.Has("fact"), c.Has("joins"), c.Has("number"):
		return
	}
	written = slices.DeleteFunc(slices.Clone(written), func(t target) bool { return t.object == a.statics && t.base < a.firstWritable })
	for _, t := range written {
		if t.object.sink != "" {
			a.noteRoutes(mixed.content, t.object.sink, c)
		}
		if mixed.content != 0 {
			a.write(t, cell{place: a.extentOf(t), value: mixed})
		}
	}
	// A wrapper, such as a buffered writer, keeps what it was made with.
	if !c.Has("fact") && len(written) > 0 && (slices.Contains(c.resultPointers, true) || !a.onStack(c.signature)) {
		var grew bool
		if made.wrapped, grew = joinTargets(made.wrapped, mergeTargets(written)); grew {
			made.wakeReaders(everywhere(0, endless))
		}
	}
}

// isMadeByTool tells a stream that the tool opened from one of the library's standard ones.
func (a *analysis) isMadeByTool(stream *value) bool {
	return len(stream.targets) > 0 && !slices.ContainsFunc(stream.targets, func(t target) bool {
		return t.object.kind == staticObject || t.object.kind == foreignObject
	})
}
