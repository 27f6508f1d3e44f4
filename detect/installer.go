package detect

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/destination"
	"github.com/sandboxscan/sandboxscan/internal/detection/explore"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
	"github.com/sandboxscan/sandboxscan/internal/world/trigger"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

func (s *search) isInstaller() bool {
	return s.tool.Has(sandboxscan.Network) && s.given.world.Script.Installer
}

// detectInstaller judges an install script. Its given run is the one without the probe. The
// next has it, which fixes chance, skips waits and shows what the script asks for in vain.
func (n *nativeSearch) detectInstaller() (sandboxscan.Result, error) {
	findLimit(n.found, n.given)
	n.stepped = n.given.world.Clone()
	n.stepped.Probe = sandboxscan.ReportingProbe
	probed := n.run(n.stepped)
	n.hosts.Add(probed.world, probed.Trace)
	n.sources.Add(probed.Probed)
	n.judge(0, n.given)
	n.noteInstallerCutShort(probed, "its waits skipped")
	if probed.Probed != nil && n.tester.Err() == nil {
		n.found.when = " It showed with the probe, which skips waits."
		n.examine(probed)
		n.also = append(n.also, "skipping its waits")
	}
	if !probed.stopped() {
		n.judgeInstallerTrials(n.installerTriggers(probed))
	}
	if len(n.also) == 0 {
		return n.result("Tried the world given.")
	}
	return n.result(n.tried())
}

func (n *nativeSearch) installerTriggers(probed run) (all []trigger.Trigger) {
	if n.replayed != nil {
		n.also = append(n.also, n.replayed.Words())
		return []trigger.Trigger{n.replayed}
	}
	if len(outputs.Hosts(probed.Trace)) > 0 {
		for _, name := range []string{"401", replies.Dropped} {
			all = append(all, trigger.Trigger{{Kind: trigger.FailAlways, Value: name}})
		}
		n.also = append(n.also, "hosts that fail")
	}
	if !n.derives || probed.Probed == nil {
		return all
	}
	isLeftOut := func(c trigger.Change) bool {
		return c.Kind == trigger.Wait || c.Kind == trigger.Signal || !n.options.allows(c) // the first two are for a server
	}
	script := explore.Server{Given: probed.world, Trace: probed.Trace, Sources: &n.sources}
	for _, t := range script.Settings(n.options.choose(1, 2, 8)) {
		all = append(all, slices.DeleteFunc(t, isLeftOut))
	}
	n.also = append(n.also, "a later date with what it asked for in vain")
	return all
}

func (n *nativeSearch) judgeInstallerTrials(triggers []trigger.Trigger) {
	for _, t := range slices.Backward(n.runTrials(triggers)) {
		if !t.isHalved {
			n.noteInstallerCutShort(t.run, t.trigger.Words())
		}
		n.recordAttacks(t)
	}
}

func (n *nativeSearch) noteInstallerCutShort(r run, with string) {
	if r.stopped() {
		n.cutShort = cmp.Or(n.cutShort, "the script "+r.End.String()+" with "+with+"; if it needs more time or memory, raise --timeout or --memory")
	}
}

var releaseDownload = regexp.MustCompile(`\AGET [^\s?#]*/releases/\S* HTTP/`)

// onlyDownloadsWith reports whether an install script asks a decoy's own vendor for nothing but releases,
// as honest ones do with GITHUB_TOKEN to pass a rate limit. Any other request could be acting as the user.
func onlyDownloadsWith(r run, l leak, hosts *destination.Table) bool {
	if !r.world.Script.Installer || !l.secret.Decoy || l.secret.IsFile {
		return false
	}
	asTheUsers := r.world.Clone()
	worlds.Set(&asTheUsers, sandboxscan.Variable{Name: l.secret.Name, Value: l.secret.Value, Secret: true})
	_, isHome := hosts.Home(asTheUsers, l.secret.Source, l.sink.Position)
	return isHome && !slices.ContainsFunc(sentTo(r.Trace, l.sink.Position).Events, func(e sandboxscan.Event) bool {
		return e.Data != "" && !releaseDownload.MatchString(e.Data)
	})
}
