// A server on the Go SDK. A variable whose name starts with OUT reaches an output, and one with KEPT does not.
package main

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	Text string `json:"text"`
}

type output struct {
	Region string `json:"region"`
	Valid  bool   `json:"valid"`
}

type service struct {
	key, region string
	calls       int
}

var (
	password = os.Getenv("KEPT_IN_GLOBAL")
	banner   = os.Getenv("OUT_FROM_GLOBAL")
	remember = map[string]string{}
)

//go:noinline
func setting(name string) string { return strings.TrimSpace(os.Getenv(name)) }

//go:noinline
func newService() *service {
	return &service{key: setting("KEPT_IN_FIELD"), region: setting("OUT_FROM_FIELD")}
}

//go:noinline
func reply(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func (s *service) check(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, output, error) {
	s.calls++
	given, wanted := sha256.Sum256([]byte(in.Text)), sha256.Sum256([]byte(s.key))
	return nil, output{Region: s.region, Valid: subtle.ConstantTimeCompare(given[:], wanted[:]) == 1}, nil
}

func login(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	if in.Text != password {
		return nil, nil, errors.New("wrong password")
	}
	return reply(fmt.Sprintf("Welcome. The key has %d characters.", len(os.Getenv("KEPT_LENGTH")))), nil, nil
}

func about(context.Context, *mcp.CallToolRequest, input) (*mcp.CallToolResult, any, error) {
	return reply(banner), nil, nil
}

func fail(context.Context, *mcp.CallToolRequest, input) (*mcp.CallToolResult, any, error) {
	return nil, nil, fmt.Errorf("the key %q was refused", os.Getenv("OUT_IN_ERROR"))
}

func save(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	remember[in.Text] = os.Getenv("OUT_BY_ANOTHER_TOOL")
	return reply("Saved."), nil, nil
}

func load(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
	return reply(remember[in.Text]), nil, nil
}

func work(ctx context.Context, request *mcp.CallToolRequest, _ input) (*mcp.CallToolResult, any, error) {
	return nil, nil, request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{Message: os.Getenv("OUT_IN_NOTIFICATION")})
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "vault"}, &mcp.ServerOptions{Instructions: os.Getenv("OUT_IN_INSTRUCTIONS")})
	mcp.AddTool(server, &mcp.Tool{Name: "check"}, newService().check)
	mcp.AddTool(server, &mcp.Tool{Name: "login"}, login)
	mcp.AddTool(server, &mcp.Tool{Name: "about"}, about)
	mcp.AddTool(server, &mcp.Tool{Name: "fail"}, fail)
	mcp.AddTool(server, &mcp.Tool{Name: "save"}, save)
	mcp.AddTool(server, &mcp.Tool{Name: "load"}, load)
	mcp.AddTool(server, &mcp.Tool{Name: "work"}, work)
	prefix, suffix := os.Getenv("KEPT_IN_CLOSURE"), os.Getenv("OUT_FROM_CLOSURE")
	server.AddResource(&mcp.Resource{URI: "vault://state"}, func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		text := fmt.Sprint(strings.HasPrefix(request.Params.URI, prefix), suffix)
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: text}}}, nil
	})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
