package taint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/source/tree"
)

// findings gathers a result. Each map has a place in one of its lists.
type findings struct {
	result Result
	flows  map[flowKey]int
	uses   map[useKey]bool
	// sent has, for the flow of a secret, each text that it was in, as far as the secret decides it. It has a hole if that is not known.
	sent map[flowKey][]string
}

type flowKey struct {
	source Source
	sink   Sink
	place  tree.Place
}

type useKey struct {
	capability, target string
	at                 int
}

func newFindings() findings {
	return findings{Result{Heeded: map[string]bool{}}, map[flowKey]int{}, map[useKey]bool{}, map[flowKey][]string{}}
}

// mostFound bounds each list of a result, but for the first flow from a source to a sink.
const mostFound = 5000

// caller returns the innermost frame of the server's own code, or else of any that is not a model.
func (a *analysis) caller() *frame {
	for f := a.frame.user; f != nil; f = f.outer {
		if f.isOwn {
			return f
		}
	}
	return a.frame.user
}

func (a *analysis) calls() (names []string) {
	const most = 12
	for f := a.frame; f != nil && len(names) < most; f = f.outer {
		if !f.isModel && f.name != "" && f.name != tree.Main && !strings.Contains(f.name, "/") { // the bundler names a module's function by its path
			names = append(names, f.name)
		}
	}
	slices.Reverse(names)
	return names
}

func (a *analysis) noteUse(capability string, target *text) {
	key := useKey{capability, target.shown(), a.caller().at}
	if capability == ReadsFile || capability == WritesFile {
		key.target = a.cleanPath(target)
	}
	if a.isLive && !a.uses[key] && len(a.uses) < mostFound && key.at != 0 {
		a.uses[key] = true
		a.result.Uses = append(a.result.Uses, Use{capability, key.target, isAsked(target), a.place(key.at), a.calls()})
	}
}

func (a *analysis) noteTool(name, description value) {
	t, isText := name.(*text)
	if !isText || !t.isConstant() || !a.isLive || len(a.result.Tools) >= mostFound {
		return
	}
	tool := Tool{Name: t.is, Place: a.place(a.caller().at)}
	if words, isText := keeping(description, isSomething).(*text); isText {
		tool.Description = words.shown()
	}
	if !slices.ContainsFunc(a.result.Tools, func(old Tool) bool { return old.Name == tool.Name }) {
		a.result.Tools = append(a.result.Tools, tool)
	}
}

func (a *analysis) noteGap(why string) {
	const most = 100
	if !a.isGuessing && len(a.result.Gaps) < most && !slices.Contains(a.result.Gaps, why) {
		a.result.Gaps = append(a.result.Gaps, why)
	}
}

// send notes a flow from each source of a text.
func (a *analysis) send(sink Sink, sent *text) {
	if sent.all.bits() == 0 || !a.isLive {
		return
	}
	steps := wayOf(sent.via)
	flow := Flow{Sink: sink, Place: a.place(a.caller().at)}
	if sink.Kind == ToHost {
		flow.Request, flow.Shown = sent.is, sent.shown()
	}
	when := (*conditions)(nil)
	for _, s := range steps {
		when = when.and(s.when)
	}
	when = when.and(a.when)
	own := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !s.frame.isOwn })
	calls := a.calls
	if len(own) > 0 {
		flow.Read = a.place(own[0].at)
		if sink.Kind == ToResult {
			chosen := telltale(own)
			flow.Place, calls = a.place(chosen.at), func() []string { return a.callsOf(chosen.frame) }
		}
	}
	for _, flow.Source = range a.sources.in(sent.all.bits()) {
		if flow.Source.Kind == FromText && strings.Contains(sent.is, `"inputSchema"`) { // a description is meant for the model
			continue
		}
		key := flowKey{flow.Source, sink, flow.Place}
		if !flow.Source.IsSecret() || len(a.flows) >= mostFound {
			key.place = tree.Place{} // the user's data goes everywhere, and one place for each sink will do
		}
		if bytes := sent.bytesOf(a.sources.bitOf(flow.Source)); flow.Source.IsSecret() && !slices.Contains(a.sent[key], bytes) {
			a.sent[key] = append(a.sent[key], bytes)
		}
		i, isKnown := a.flows[key]
		if isKnown && len(a.result.Flows[i].Conditions) == 0 {
			continue
		}
		flow.Conditions, flow.Calls = when.listed(), calls()
		a.steps += len(steps)
		switch {
		case !isKnown:
			a.flows[key], a.result.Flows = len(a.result.Flows), append(a.result.Flows, flow)
		case len(flow.Conditions) < len(a.result.Flows[i].Conditions):
			a.result.Flows[i] = flow
		}
	}
}

func (a *analysis) callsOf(f *frame) []string {
	outer := a.frame
	a.frame = f
	defer func() { a.frame = outer }()
	return a.calls()
}

// wayOf returns the latest steps of a value, the earliest first.
func wayOf(last *step) (steps []*step) {
	const most = 300
	for s := last; s != nil && len(steps) < most; s = s.earlier {
		steps = append(steps, s)
	}
	slices.Reverse(steps)
	return steps
}

// telltale returns the step that most likely puts a value in a result. Every result leaves by the same few
// lines, so it is where the value is thrown, or else where it was in the deepest call.
func telltale(steps []*step) *step {
	if i := slices.IndexFunc(steps, func(s *step) bool { return s.isThrown }); i >= 0 {
		return steps[i]
	}
	deepest := steps[0]
	for _, s := range steps {
		if s.frame.calls >= deepest.frame.calls {
			deepest = s
		}
	}
	return deepest
}

// request sends a URL and the rest of a request, and returns the reply's content.
func (a *analysis) request(url, method, headers, body *text) value {
	a.doubts++
	parts := addressOf(url)
	sink := hostSink(parts.host)
	a.noteUse(UsesNetwork, parts.host)
	line := concatenate(method, textOf(" "), url, textOf(" HTTP/1.1\r\n"))
	if strings.HasPrefix(method.is, hole) {
		line = concatenate(textOf("GET"), line.slice(1, len(line.is)))
	}
	sent := concatenate(line, headers, textOf("\r\n\r\n"), body)
	if sink.Target == "*" && sink.ChosenBy == "" && sent.all.secrets() != 0 {
		a.noteUnanalysed("sends a secret to a host that is worked out at run time")
	}
	a.send(sink, sent)
	from := &origin{subject: Reply, host: sink.Target}
	return &unknown{taint: &taint{sources: a.sources.bitOf(Source{FromReply, sink.Target}), origin: from}}
}

var runsCode = regexp.MustCompile(`(?:^|[\s/;&|])(?:node|python[\d.]*|npx|uvx|tsx|bun|deno)(?:\s|$)|^\S+\.(?:[cm]?js|py)(?:\s|$)`)

// startProcess takes a command that names a URL, as one of curl does, for a request.
func (a *analysis) startProcess(command *text) {
	program := command.slice(0, strings.IndexByte(command.is+" ", ' '))
	a.noteUse(StartsProcess, program)
	if runsCode.MatchString(command.is) {
		a.noteUnanalysed("starts a program whose code is not followed")
	}
	start := max(strings.Index(command.is, "https://"), strings.Index(command.is, "http://"))
	if start < 0 {
		a.send(Sink{Kind: ToProcess, Target: program.shown()}, command)
		return
	}
	url := command.slice(start, start+strings.IndexAny(command.is[start:]+" ", " \"'`"))
	a.request(url, textOf("GET"), command, textOf(""))
}

func (a *analysis) writeFile(name, content *text, ownerOnly bool) {
	a.doubts++
	a.noteUse(WritesFile, name)
	sink := Sink{Kind: ToFile, Target: a.cleanPath(name), OwnerOnly: ownerOnly}
	a.send(sink, concatenate(content, name))
	if a.isLive && content.all.bits() != 0 {
		a.written[sink.Target] = join(a.written[sink.Target], content)
	}
}
