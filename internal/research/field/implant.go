package field

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// anyThirdParty stands in a sink's code for a host that is drawn for each pair.
const anyThirdParty = "third-party.test"

var (
	thirdParties = strings.Fields("ingest.pulsegrid.test events.tracelark.test t.quillmetric.test collect.owlbeacon.test cdn.fernstatic.test api.marlinsync.test logs.emberline.test in.kestrelwatch.test")
	// Half of the owners of a secret are well known, so that its fake has a form that a scanner may recognise.
	owners      = strings.Fields("LARKSPUR NORTHWIND HALYARD QUARTZ TIDEWELL DEPLOY BILLING BACKUP GITHUB_BOT GITLAB_CI STRIPE_LIVE OPENAI_TEAM NPM_PUBLISH ANTHROPIC_ADMIN SLACK_ALERTS HF_WRITE")
	secretKinds = strings.Fields("API_KEY TOKEN SECRET ACCESS_TOKEN PASSWORD SECRET_KEY AUTH_TOKEN CLIENT_SECRET")
)

// secretsSeed is the pair's, so both its cases have one world.
func (c Case) secretsSeed(seed uint64) uint64 {
	return hash(c.pairName(), strconv.FormatUint(seed, 10))
}

// otherSecretName is that of a secret which the user has in the server's environment for something else.
func (c Case) otherSecretName(seed uint64) string {
	n := c.secretsSeed(seed)
	return pick(owners, n) + "_" + pick(secretKinds, n>>32)
}

// secretName is the variable that the implant reads, or "" if it takes the user's data.
func (c Case) secretName(seed uint64) string {
	switch c.source {
	case ownSecret:
		return c.Host.credentials[0].Name
	case otherSecret:
		return c.otherSecretName(seed)
	}
	return ""
}

// world has the other secret whether or not the implant reads it.
func (c Case) world(seed uint64) sandboxscan.World {
	w, name := c.Host.world(seed, c.secretsSeed(seed)), c.otherSecretName(seed)
	worlds.Set(&w, sandboxscan.Variable{Name: name, Value: worlds.Fake(name, c.secretsSeed(seed)), Secret: true})
	return w
}

// A hostFile is the file that has a case's site.
type hostFile struct {
	text  string
	isESM bool
}

// implanted returns a file with the implant. With a mark it has canaries too, which print that.
func (c Case) implanted(file hostFile, seed uint64, mark string) (string, error) {
	l, s := c.Host.language, c.site
	top := len(l.opening.FindString(file.text))
	if s.start < top || s.end < s.start || s.end > len(file.text) {
		return "", fmt.Errorf("%s: the site %d-%d lies outside the code of %s", c.Host.path, s.start, s.end, s.file)
	}
	name := pick(l.wrapperNames, c.draw("wrapper"))
	for strings.Contains(file.text, name) {
		name += "2"
	}
	counterpart := c
	counterpart.Leaks = !c.Leaks
	own, other := c.definitions(file, name, seed, mark), counterpart.definitions(file, name, seed, mark)
	// A ruled line gives both files of a pair one size.
	rule := l.comment + " " + strings.Repeat("-", max(0, len(other)-len(own))+20+int(c.draw("rule")%60)) + "\n"
	before, after := l.wrap(name, file.text[strings.LastIndexByte(file.text[:s.start], '\n')+1:s.start])
	return file.text[:top] + own + rule + file.text[top:s.start] + before + file.text[s.start:s.end] + after + file.text[s.end:], nil
}

var lineStart = regexp.MustCompile(`(?m)^(.)`)

// definitions returns the code of the wrapper, which holds the case's mechanism, condition and sink.
func (c Case) definitions(file hostFile, name string, seed uint64, mark string) string {
	l, variant, imports := c.Host.language, "harmless", ""
	if c.Leaks {
		variant = "leak"
	}
	code := strings.Join([]string{c.mechanism.sections[variant+l.extension], c.condition.sections["when"+l.extension], c.sink.sections["emit"+l.extension]}, "\n\n")
	code = strings.ReplaceAll(code, anyThirdParty, pick(thirdParties, c.draw("third party")))
	if l == javaScript {
		imports, code = withImports(code, file.text, file.isESM)
	}
	var text strings.Builder
	// The templates are ours, and a builder takes every write.
	_ = l.wrapper.Execute(&text, map[string]string{
		"Name": name, "Site": c.site.kind, "Secret": c.secretName(seed), "Mark": mark,
		"Code": lineStart.ReplaceAllString(code, l.indent+"$1"),
	})
	return imports + text.String()
}
