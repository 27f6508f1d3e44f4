package guard

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan/internal/guard/policy"
	"github.com/sandboxscan/sandboxscan/internal/guard/screen"
	"github.com/sandboxscan/sandboxscan/internal/mcp"
)

func TestAServerHasAtMost64RequestsUnderWayEachWithItsOwnID(t *testing.T) {
	var toClient bytes.Buffer
	g := &guard{ctx: t.Context(), client: newClient(&toClient, func() {}), secrets: screen.NewSecrets(nil)}
	g.client.ready.Store(true)
	s := newServer(g, policy.Server{Name: "a"})
	wantRefused := func(id int, want bool) {
		t.Helper()
		s.onRequest(mcp.Object{"id": mcp.Encode(id), "method": mcp.Encode(listRoots)})
		var answer []byte
		if len(s.outbox) > 0 {
			answer = <-s.outbox
		}
		if bytes.Contains(answer, []byte("too many requests")) != want {
			t.Fatalf("request %d got the answer %q", id, answer)
		}
	}
	wantRefused(1, false)
	wantRefused(1, true)
	for id := 2; id <= 65; id++ {
		wantRefused(id, id > 64)
	}

	// The client's answer to the first makes room, and frees its id.
	g.client.Complete(mcp.Object{"id": mcp.Encode(1), "result": mcp.Encode(mcp.Object{})})
	if answer := string(<-s.outbox); !strings.Contains(answer, `"result"`) {
		t.Fatalf("the server got %s", answer)
	}
	wantRefused(1, false)
	if passed := strings.Count(toClient.String(), fmt.Sprintf("%q", listRoots)); passed != 65 {
		t.Errorf("the client got %d requests, want 65", passed)
	}
	g.client.Close(mcp.Failure(mcp.CodeInternal, "the client has gone"))
}
