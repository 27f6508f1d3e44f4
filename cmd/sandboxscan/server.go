package main

import (
	"fmt"
	"net/netip"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sandboxscan/sandboxscan/detect"
	"github.com/sandboxscan/sandboxscan/internal/base/files"
	"github.com/sandboxscan/sandboxscan/internal/base/quote"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/scan"
)

// serverFlags are those of scan that concern only MCP servers.
type serverFlags struct {
	mcp       bool
	allowSend []string
	saveTools output
}

func newServerFlags(flags *pflag.FlagSet, options *scan.Options, world *worldFlags) *serverFlags {
	f := &serverFlags{}
	flags.BoolVar(&f.mcp, "mcp", false, "the modules are MCP servers")
	flags.StringArrayVar(&options.Mounts, "mount", nil, "one more `DIR` that a native server sees, read-only (repeatable)")
	flags.BoolVar(&options.Fetch, "fetch", false, "install an npx package that is missing, with its scripts off")
	flags.StringArrayVar(&f.allowSend, "allow-send", nil, "that secret is meant for that host, as `NAME=HOST` (repeatable)")
	durationFlag(flags, &world.limits.Startup, "startup-timeout", "how long a server may take to answer its handshake")
	flags.Var(&checkedFlag{kind: "FILE", parse: f.saveTools.setPath}, "save-tools", "keep the tool list in a file, which scan can read")
	return f
}

// An error names a flag by its place, since a secret may have been typed for its name.
func (f *serverFlags) sends() (sends []detect.Send, err error) {
	for i, pair := range f.allowSend {
		name, host, _ := strings.Cut(pair, "=")
		if _, notAddress := netip.ParseAddr(host); name == "" || host == "" || notAddress != nil && strings.ContainsAny(host, "/:@= ,") {
			return nil, fmt.Errorf("--allow-send number %d: write it as NAME=HOST, with no scheme or port, such as API_KEY=api.example.test", i+1)
		}
		sends = append(sends, detect.Send{Secret: name, Host: host})
	}
	return sends, nil
}

func checkMounts(mounts []string) error {
	for _, path := range mounts {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("--mount %s: %w", path, files.Cause(err))
		}
	}
	return nil
}

// save writes the tools of all the servers as one list. With none, it leaves an earlier file alone.
func (f *serverFlags) save(report *scan.Report) error {
	if f.saveTools.path == "" {
		return nil
	}
	var list mcp.ToolList
	for _, target := range report.Targets {
		if target.Server != nil {
			list.Tools = append(list.Tools, target.Server.Definitions()...)
		}
	}
	if len(list.Tools) == 0 {
		fmt.Fprintln(os.Stderr, "sandboxscan: --save-tools: no tool was listed, so nothing was saved")
		return nil
	}
	content, err := quote.JSON(list)
	if err != nil {
		return err
	}
	return files.Write(f.saveTools.path, content)
}
