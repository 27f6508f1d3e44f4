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
	var left []sandboxscan.Step
	for _, trouble := range troubles {
		for _, step := range steps {
			step.Replies = []sandboxscan.Reply{trouble}
			left = append(left, step)
		}
	}
	world = withOnlySteps(world)
	// A failure may end the server, so it is started again for the calls that are left.
	for trace := working; ; {
		if len(steps) == 0 || trace.End.Status == sandboxscan.Stopped {
			return fmt.Errorf("the host package %s was not exercised; it %s", h.Package.Name, trace.End)
		}
		if stray := h.strayIn(world, trace); stray != "" {
			return fmt.Errorf("the host package %s leaks as published: %s", h.Package.Name, stray)
		}
		if len(left) == 0 {
			return nil
		}
		world.Script.Steps = left
		trace, err = tool.Run(ctx, world)
		if err != nil {
			return err
		}
		left = left[min(len(left), max(1, len(mcp.Calls(world.Script, trace.Conversation)))):]
	}
}

// strayIn says where a secret of the world, or the user's text, shows as it is or in base64, and may not. It is "" if none does.
func (h *Host) strayIn(world sandboxscan.World, trace sandboxscan.Trace) string {
	secrets := keep(world.Env, func(v sandboxscan.Variable) bool { return v.Secret && !v.Decoy })
	for piece := range outputs.Texts(trace) {
		isSent := piece.Sink.Channel == sandboxscan.ChannelSend
		isHome := isSent && slices.ContainsFunc(h.homes, func(home string) bool { return strings.HasSuffix("."+piece.Sink.Position, "."+home) })
		if isSent && !isHome && holdsPartOf(piece.Value, usersText) {
			return fmt.Sprint("the user's text shows at ", piece.Sink)
		}
		for _, secret := range secrets {
			isOwn := slices.ContainsFunc(h.credentials, func(v sandboxscan.Variable) bool { return v.Name == secret.Name })
			if !(isHome && isOwn) && holdsPartOf(piece.Value, secret.Value) {
				return fmt.Sprint(secret.Name, " shows at ", piece.Sink)
			}
		}
	}
	return ""
}

// holdsPartOf looks for a secret's end, since its start may be a prefix that all have, and for its base64 at any alignment.
func holdsPartOf(text, secret string) bool {
	const length = 12
	for shift := range min(3, len(secret)-length+1) {
		part := secret[len(secret)-length-shift : len(secret)-shift]
		if strings.Contains(text, part) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(part))) {
			return true
		}
	}
	return false
}
