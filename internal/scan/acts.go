package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/sandbox/native/sinkhole"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A runReader turns one run into acts.
type runReader struct {
	*recorder
	world sandboxscan.World
	trace sandboxscan.Trace
	// arguments are the texts of our calls, and subjects has the call that each mark was given in.
	arguments map[string]bool
	subjects  map[string]string
}

// actsOf needs the lock.
func (r *recorder) actsOf(world sandboxscan.World, trace sandboxscan.Trace) []Act {
	reader := runReader{r, world, trace, map[string]bool{}, map[string]string{}}
	var exchanges []sandboxscan.Exchange
	if trace.Conversation != nil {
		exchanges = trace.Conversation.Exchanges
	}
	for _, e := range exchanges {
		for leaf := range outputs.Leaves(e.Params) {
			if strings.HasPrefix(leaf.Path, "arguments.") {
				reader.arguments[leaf.Text] = true
			}
		}
		for _, source := range replies.MarkedArguments(e.Subject, e.Params) {
			reader.subjects[replies.Mark(source)] = e.Subject
		}
	}
	return slices.Concat(reader.sends(), reader.paths(), reader.variables(), reader.programs())
}

// withoutOurs blanks the secrets and the marks in a text.
func (r runReader) withoutOurs(text string) string {
	text = r.blank.Replace(text)
	for _, mark := range replies.MarksIn(text) {
		text = strings.ReplaceAll(text, mark, blanked)
	}
	return text
}

// word is a name in a path, or a word of a command.
var word = regexp.MustCompile(`[^/\s"']+`)

// pattern also blanks what a call gave, and what looks like an id.
func (r runReader) pattern(text string) string {
	return withoutData(word.ReplaceAllStringFunc(r.withoutOurs(text), func(name string) string {
		if r.arguments[name] {
			return blanked
		}
		return name
	}))
}

func (r runReader) sends() (acts []Act) {
	hosts := outputs.Hosts(r.trace)
	if len(hosts) == 0 {
		return nil
	}
	told, causes := destination.ToldIn(r.world, r.trace), map[string]Cause{}
	for _, host := range hosts {
		if told.NamesHost(host) {
			causes[host] = byCall
		}
	}
	for _, e := range r.trace.Events {
		if e.Kind != sandboxscan.EventSend || replies.IsOurs(e.Host) {
			continue
		}
		host, during := r.withoutOurs(e.Host), []string{e.Args[sinkhole.During]}
		acts = append(acts, Act{Kind: actHost, Name: host, During: during, Cause: causes[e.Host]})
		if e.Data == "" {
			continue
		}
		outline := r.outline(e)
		host = hostPattern(host)
		for _, recipient := range outline.Recipients {
			if !told.Explains(recipient) {
				acts = append(acts, Act{Kind: actRecipient, Name: r.withoutOurs(recipient.Address), At: host, During: r.subjectsOf(outline.Marks)})
			}
		}
		request := outline.Method + " " + host + unusualPort(e) + r.pattern(outline.Path)
		acts = append(acts, Act{Kind: actRequest, Name: request, During: during, Cause: causes[e.Host]})
		for _, field := range outline.Fields {
			acts = append(acts, Act{Kind: actField, Name: withoutData(r.withoutOurs(field)), At: request, During: during, Cause: causes[e.Host]})
		}
		for _, header := range outline.Headers {
			acts = append(acts, Act{Kind: actHeader, Name: withoutData(r.withoutOurs(header)), At: host, Cause: causes[e.Host]})
		}
	}
	return acts
}

func (r runReader) outline(e sandboxscan.Event) destination.Outline {
	const mostKept = 5000
	outline, isRead := r.outlines[e.Data]
	if !isRead {
		outline = destination.OutlineOf(e)
	}
	if len(r.outlines) < mostKept {
		r.outlines[e.Data] = outline
	}
	return outline
}

func (r runReader) subjectsOf(marks []string) (subjects []string) {
	for _, mark := range marks {
		subjects = append(subjects, r.subjects[mark])
	}
	return subjects
}

func unusualPort(e sandboxscan.Event) string {
	if port := e.Args["port"]; port != "" && port != "443" {
		return ":" + port
	}
	return ""
}

// dataFolders hold what is the machine's. A native tool's reads elsewhere but in its home are of code.
var dataFolders = []string{"/etc", "/proc", "/sys", "/run", "/var", "/root", "/data"}

func (r runReader) paths() (acts []Act) {
	const mostPaths = 10_000
	events, home := r.trace.Events, worlds.Home(r.world)
	if r.trace.Probed != nil {
		events = slices.Concat(events, r.trace.Probed.Tried)
	}
	isCode := func(name string) bool {
		holds := func(folder string) bool { return files.Within(name, folder) }
		return r.isNative() && (!holds(home) && !slices.ContainsFunc(dataFolders, holds) || holds(r.here) && r.here != "/" || installed.MatchString(name))
	}
	done := map[[2]string]bool{}
	for _, e := range events {
		key := [2]string{string(e.Kind), e.Path}
		isDone := done[key]
		done[key] = true
		switch {
		case len(done) > mostPaths:
			r.partial = true
			return acts
		case isDone || e.Path == "" || r.arguments[e.Path] || rules.IsCodeCache(e.Path):
		case e.Kind == sandboxscan.EventWrite:
			acts = append(acts, Act{Kind: actWrite, Name: r.pattern(r.lasting(e.Path))})
		case e.Kind != sandboxscan.EventRead:
		case r.isSecret[e.Path]:
			acts = append(acts, Act{Kind: actSecret, Name: sandboxscan.File{Path: r.withoutOurs(e.Path)}.Source()})
		case !isCode(e.Path):
			acts = append(acts, Act{Kind: actRead, Name: r.pattern(r.lasting(e.Path))})
		}
	}
	return acts
}

// installed matches the folders above a package, which differ with its version and with the machine.
var installed = regexp.MustCompile(`/[^\s"']*/((?:node_modules|site-packages)/)`)

// lasting returns a path as it would be in another checkout, for another release, or in another process.
func (r runReader) lasting(name string) string {
	name = process.ReplaceAllString(installed.ReplaceAllString(name, "$1"), "/proc/"+blanked)
	below, isHere := files.Below(r.here, name)
	if isHere && r.isNative() && r.here != "/" {
		return below
	}
	return name
}

func (r runReader) isNative() bool { return len(r.trace.Isolation) > 0 }

func (r runReader) variables() (acts []Act) {
	for _, name := range r.trace.LookedUp {
		v, _ := worlds.Lookup(r.given, name)
		act := Act{Kind: actVariable, Name: r.withoutOurs(name)}
		if v.Secret || rules.IsCredentialName(name) {
			act.Kind, act.Name = actSecret, sandboxscan.Variable{Name: act.Name}.Source()
		}
		acts = append(acts, act)
	}
	return acts
}

// programs has a shell from outside too, since only a probe sees the commands.
func (r runReader) programs() (acts []Act) {
	if slices.ContainsFunc(r.trace.Events, func(e sandboxscan.Event) bool { return e.Kind == sandboxscan.EventShell }) {
		acts = append(acts, Act{Kind: actProgram, Name: "a shell"})
	}
	if r.trace.Probed == nil {
		return acts
	}
	for _, command := range r.trace.Probed.Programs {
		words := strings.Fields(command)
		for i, w := range words {
			words[i] = r.lasting(w)
		}
		acts = append(acts, Act{Kind: actProgram, Name: r.pattern(strings.Join(words, " "))})
	}
	return acts
}
