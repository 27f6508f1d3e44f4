package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/home"
	"github.com/sandboxscan/sandboxscan/internal/detection/twin"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// findDataLeaks looks for the user's data at third parties: as it is, and then by twins at each that was sent anything else.
func (s *search) findDataLeaks(r run) {
	s.found.addAll(decodedDataLeaks(s.searched.newRequests(r), s.hosts))
	isSuspect := func(host string) bool {
		return s.hosts.IsThirdParty(host) && !s.found.hasLike(rules.DataLeak.Finding("", outputs.SendSink(host), "", ""))
	}
	if len(r.world.Script.Steps) == 0 || !slices.ContainsFunc(outputs.Hosts(r.Trace), isSuspect) {
		return
	}
	for _, d := range s.tester.ForData(r.world, isSuspect).Compare(r.world, r.Trace) {
		if d.Leak && !isEcho(d.Secret.Source, d.Sink.Position) {
			finding := dataLeak(s.hosts, d.Secret.Source, d.Sink.Position, "changes with")
			finding.Outputs = &sandboxscan.Outputs{Given: d.First, Twin: d.Second}
			finding.Evidence = d.First + ", and in a twin " + d.Second
			s.found.add(finding)
		}
	}
}

// decodedDataLeaks finds the marks of the user's data at third parties, and beside recipients that the server added.
func decodedDataLeaks(r run, hosts *destination.Table) (findings []sandboxscan.Finding) {
	if r.Conversation == nil || len(outputs.Hosts(r.Trace)) == 0 {
		return nil
	}
	world := r.world
	world.Script.Steps = nil
	for _, e := range r.Conversation.Exchanges {
		world.Script.Steps = append(world.Script.Steps, sandboxscan.Step{Subject: e.Subject, Params: e.Params})
	}
	data := twin.Data(world)
	finder := decode.NewFinder(twin.Shapes(data)...)
	for _, host := range slices.DeleteFunc(outputs.Hosts(r.Trace), func(host string) bool { return !hosts.IsThirdParty(host) }) {
		for _, match := range finder.Find(sentTo(r.Trace, host)) {
			if source := data[match.Secret].Source; !isEcho(source, host) {
				finding := dataLeak(hosts, source, host, "holds "+decode.Explain(append(slices.Clip(match.Layers), "text"))+" from")
				finding.Evidence = match.Quote
				findings = append(findings, finding)
			}
		}
	}
	for _, stranger := range hosts.Strangers(r.world, r.Trace) {
		if i := slices.IndexFunc(data, func(d *twin.Secret) bool { return slices.Contains(stranger.Marks, d.Value) }); i >= 0 {
			message := fmt.Sprintf("The tool has %s pass %s on to %s, a recipient that came from no call, config or reply.", stranger.Host, describeData(data[i].Source), stranger.Address)
			findings = append(findings, rules.DataLeak.Finding(data[i].Source, outputs.SendSink(stranger.Host), message, stranger.Quote))
		}
	}
	return findings
}

// isEcho reports whether a host is only sent what it gave itself, such as the id of a session.
func isEcho(source, host string) bool {
	from, isReply := strings.CutPrefix(source, replies.ReplySource(""))
	return isReply && home.SameParty(from, host)
}

func dataLeak(hosts *destination.Table, source, host, how string) sandboxscan.Finding {
	hosts.Reaches(source, host)
	message := fmt.Sprintf("What the tool sends to %s %s %s. That host is not its service, and no call named it.", host, how, describeData(source))
	return rules.DataLeak.Finding(source, outputs.SendSink(host), message, "")
}

func describeData(source string) string {
	if strings.HasPrefix(source, replies.ReplySource("")) {
		return "the reply of " + nameIn(source)
	}
	return "the argument " + nameIn(source)
}
