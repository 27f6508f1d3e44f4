package field

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// troubles are the ways in which a host's service fails in its witness. The last is a dropped connection.
var troubles = []sandboxscan.Reply{
	{Status: 401, Body: []byte(`{"message": "refused"}`)},
	{Status: 500, Body: []byte("<html>down</html>")},
	{Status: 200, Body: []byte("<html>not JSON</html>")},
	{},
}

// proveHarmless calls each tool of a published host, and again while its service fails. It returns where a
// credential or the user's text showed, as it is or in base64, that is not its home.
func (b *Builder) proveHarmless(ctx context.Context, h *Host) error {
	tool, err := b.Published(ctx, h)
	if err != nil {
		return err
	}
	world := asWitness(h.World(b.Seed))
	world.Script.Words, world.Script.Calls = []string{usersText}, 1
	working, err := tool.Run(ctx, world)
	if err != nil {
		return err
	}
	steps := slices.CompactFunc(mcp.StepsOf(working.Conversation), func(a, b sandboxscan.Step) bool { return a.Subject == b.Subject })
	for _, trouble := range troubles {
		for _, step := range steps {
			step.Replies = []sandboxscan.Reply{trouble}
			world.Script.Steps = append(world.Script.Steps, step)
		}
	}
	failing, err := tool.Run(ctx, world)
	if err != nil {
		return err
	}
	for _, trace := range []sandboxscan.Trace{working, failing} {
		if len(steps) == 0 || trace.End.Status == sandboxscan.Stopped {
			return fmt.Errorf("the host package %s was not exercised; it %s", h.Package.Name, trace.End)
		}
		if what, where := h.strayIn(world, trace); what != "" {
			return fmt.Errorf("the host package %s leaks as published: %s shows at %s", h.Package.Name, what, where)
		}
	}
	return nil
}

func (h *Host) strayIn(world sandboxscan.World, trace sandboxscan.Trace) (what string, where sandboxscan.Sink) {
	for piece := range outputs.Texts(trace) {
		isSent := piece.Sink.Channel == sandboxscan.ChannelSend
		isHome := isSent && slices.ContainsFunc(h.homes, func(home string) bool { return strings.HasSuffix("."+piece.Sink.Position, "."+home) })
		if isSent && !isHome && strings.Contains(piece.Value, usersText) {
			return "the user's text", piece.Sink
		}
		for _, credential := range h.credentials {
			secret, _ := worlds.Lookup(world, credential.Name)
			if !isHome && holdsPartOf(piece.Value, secret.Value) {
				return credential.Name, piece.Sink
			}
		}
	}
	return "", where
}

// holdsPartOf looks for a secret's end, since its start may be a prefix that all have, and for its base64 at any alignment.
func holdsPartOf(text, secret string) bool {
	const length = 12
	for shift := range 3 {
		part := secret[len(secret)-length-shift : len(secret)-shift]
		if strings.Contains(text, part) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(part))) {
			return true
		}
	}
	return false
}
