package configfile

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sandboxscan/sandboxscan/internal/testing/wasmtest"
)

func TestOneFakeForEachCredential(t *testing.T) {
	content := []byte(`{"mcpServers": {
		"a": {"command": "x", "args": ["Fake12", "db://app:Fake12@db.test", "Fake34"], "env": {"CREDS": "u:Fake12"}},
		"b": {"url": "https://b.test", "headers": {"Authorization": "Bearer Fake34"}}}}`)
	servers, _ := Parse("c.json", content, 1)
	fake := servers[0].Command[1]
	check(t, "c.json", content, "a: !CREDS=*:"+fake+"|x|!"+fake+"|!db://app:"+fake+"@db.test|!*", "b: *")
	if other, _ := Parse("c.json", content, 2); other[0].Command[1] == fake {
		t.Error("another seed gives the same fake")
	}
}

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func TestNoCredentialSurvives(t *testing.T) {
	// Each % is a credential, in a place that marks it as one or under no telling name.
	fields := []string{
		`"env": {"API_KEY": "%"}`, `"env": {"A": "%"}`, `"env": {"A": "db://u:%@db.test"}`, `"env": {"A": "{\"token\": \"%\"}"}`,
		`"env": {"A": "${B:-%}"}`, `"env": {"A": ["%"]}`, `"env": {"A": "${%}"}`, `"args": ["${%!}"]`, `"args": "%"`, `"args": ["%"]`,
		`"args": ["--token", "%"]`, `"args": ["--key=%"]`, `"args": ["-H", "Authorization: Bearer %"]`, `"args": ["https://a.test/?token=%"]`,
		`"command": "env TOKEN=% x"`, `"command": "x --secret '%'"`, `"command": "", "url": "https://u:%@a.test/%?k=%"`,
	}
	wasmtest.Property(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "credential"), 0))
		alphabet := rapid.SampledFrom([]string{alphanumeric, alphanumeric + "+/", alphanumeric + "_-", "0123456789abcdef"}).Draw(t, "alphabet")
		credential := make([]byte, rapid.IntRange(32, 64).Draw(t, "length"))
		for i := range credential {
			credential[i] = alphabet[random.IntN(len(alphabet))]
		}
		path, text := "c.json", `{"mcpServers": {`
		for i, field := range rapid.SliceOfN(rapid.SampledFrom(fields), 1, 3).Draw(t, "fields") {
			if !strings.HasPrefix(field, `"command"`) {
				field = `"command": "x", ` + field
			}
			text += strconv.Quote(strconv.Itoa(i)) + ": {" + field + "},\n"
		}
		text += "}}"
		if rapid.Bool().Draw(t, "toml") {
			path, text = "c.toml", strings.NewReplacer(`{"mcpServers": {`, "[mcp_servers]\n", `": `, `" = `, ",\n}}", "", ",\n", "\n", `\": `, `\": `).Replace(text)
		}
		damaged := text
		if rapid.Bool().Draw(t, "damaged") {
			marks := regexp.MustCompile(`["{}\[\]]`).FindAllStringIndex(text, -1)
			at := rapid.SampledFrom(marks).Draw(t, "lost")
			damaged = text[:at[0]] + text[at[1]:]
		}
		servers, err := Parse(path, []byte(strings.ReplaceAll(damaged, "%", string(credential))), rapid.Uint64().Draw(t, "seed"))
		if err != nil && damaged == text {
			t.Fatal(err)
		}
		const telling = 12
		result := fmt.Sprintf("%+v %v", servers, err)
		for i := range len(credential) - telling + 1 {
			if strings.Contains(result, string(credential[i:i+telling])) {
				t.Fatalf("%s survives in %s", credential, result)
			}
		}
	})
}
