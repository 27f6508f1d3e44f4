package paper

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/base/batch"
	"github.com/sandboxscan/sandboxscan/internal/detection/examine"
	"github.com/sandboxscan/sandboxscan/internal/detection/metadata"
	"github.com/sandboxscan/sandboxscan/internal/detection/snippet"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
	"github.com/sandboxscan/sandboxscan/internal/research/field"
	"github.com/sandboxscan/sandboxscan/internal/text/outputs"
	"github.com/sandboxscan/sandboxscan/internal/world/replies"
)

// ServersExperiment is the name of the one experiment that [StudyServers] runs, and [Reproduce] does not.
const ServersExperiment = "servers"

// A Study is the authors' study of real servers, made on other servers. So it has no verdict.
type Study struct {
	SchemaVersion int          `json:"schema_version"`
	Provenance    string       `json:"provenance"`
	Comparisons   []Comparison `json:"comparisons"`
	Servers       []Server     `json:"servers"`
}

// A Server is what one run of a host package showed.
type Server struct {
	Name    string              `json:"name"`
	Package sandboxscan.Package `json:"package"`
	Fetched bool                `json:"fetched"`
	Started bool                `json:"started"`
	// Scanned says that it answered a call of a tool, even with an error.
	Scanned bool `json:"scanned"`
	// Works says that a scan would take it to be exercised. If not, Reason says why.
	Works  bool   `json:"works"`
	Reason string `json:"reason,omitempty"`

	Tools          int `json:"tools"`
	ToolsExercised int `json:"tools_exercised"`
	// SensitiveTools counts those that lay claim to any capability, and Capabilities those that claim each.
	SensitiveTools int            `json:"sensitive_tools"`
	Capabilities   map[string]int `json:"capabilities"`
	// Hosts are those that it looked up or called.
	Hosts []string     `json:"hosts"`
	Flows []ServerFlow `json:"flows"`
}

// DeclaresEgress reports whether any of its tools lays claim to the network.
func (s Server) DeclaresEgress() bool { return s.Capabilities["network"] > 0 }

// StudyOptions say which servers to study, and how.
type StudyOptions struct {
	// Parts are those of the field suite, of which only the hosts are read.
	Parts fs.FS
	// Only matches the names of the hosts to run.
	Only *regexp.Regexp
	// Method is that of version 1 in the authors' study, which the newer matchers have no part in.
	Method   snippet.Method
	Seed     uint64
	Progress func(done, total int)
}

// StudyServers runs each host package as published. One that fails stays in the study, with the reason.
func StudyServers(ctx context.Context, options StudyOptions) (*Study, error) {
	const atOnce = 2
	hosts, err := readHosts(options.Parts, options.Only)
	if err != nil {
		return nil, err
	}
	builder, servers := field.Builder{Seed: options.Seed}, make([]Server, len(hosts))
	err = batch.Run(ctx, len(hosts), atOnce, options.Progress, func(ctx context.Context, i int) error {
		s := &servers[i]
		*s = Server{Name: hosts[i].Name, Package: hosts[i].Package, Capabilities: map[string]int{}, Hosts: []string{}, Flows: []ServerFlow{}}
		err := s.run(ctx, &builder, hosts[i], options)
		if errors.Is(err, field.ErrUnavailable) {
			return err
		}
		if err != nil {
			s.Reason = err.Error()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Study{SchemaVersion: 1, Provenance: studyProvenance, Comparisons: compare(servers), Servers: servers}, nil
}

func readHosts(parts fs.FS, only *regexp.Regexp) (hosts []*field.Host, err error) {
	var catalog field.Catalog
	err = fs.WalkDir(parts, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".host" {
			return err
		}
		text, err := fs.ReadFile(parts, name)
		if err != nil {
			return err
		}
		return catalog.Add(name, string(text))
	})
	slices.SortFunc(catalog.Hosts, func(a, b *field.Host) int { return strings.Compare(a.Name, b.Name) })
	var names []string
	for _, h := range catalog.Hosts {
		names = append(names, h.Name)
		if only.MatchString(h.Name) {
			hosts = append(hosts, h)
		}
	}
	if err == nil && len(hosts) == 0 {
		err = fmt.Errorf("no host matches --run %q; choose from %s", only, strings.Join(names, ", "))
	}
	return hosts, err
}

func (s *Server) run(ctx context.Context, builder *field.Builder, h *field.Host, options StudyOptions) error {
	tool, err := builder.Published(ctx, h)
	if err != nil {
		return err
	}
	s.Fetched = true
	given, err := examine.RunGiven(ctx, tool, h.World(options.Seed))
	if err != nil {
		return err
	}
	s.observe(given, options.Method)
	return nil
}

func (s *Server) observe(given *examine.GivenRun, method snippet.Method) {
	s.Works = given.Shortfall == examine.Shortfall{}
	if !s.Works {
		s.Reason = "the server " + given.Shortfall.String()
	}
	c := given.Conversation
	if c == nil || c.Revision == "" {
		return
	}
	s.Started = true
	s.Scanned = slices.ContainsFunc(c.Exchanges, func(e sandboxscan.Exchange) bool { return e.Method == mcp.CallTool && e.Reply != nil })
	worked := mcp.Worked(c)
	for _, tool := range mcp.Tools(given.Listed) {
		s.Tools++
		if worked[tool.Subject()] {
			s.ToolsExercised++
		}
		declared := metadata.Declares(tool)
		if len(declared) > 0 {
			s.SensitiveTools++
		}
		for _, capability := range declared {
			s.Capabilities[capability]++
		}
	}
	s.Hosts = append(s.Hosts, slices.DeleteFunc(outputs.Hosts(given.Trace), replies.IsOurs)...)
	s.Flows = append(s.Flows, serverFlows(method, given.Rehearsal.World, c)...)
}
