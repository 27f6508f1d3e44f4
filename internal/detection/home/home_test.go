package home_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/detection/home"
	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

const token = "Zq8vK2mX7pLw4RtY9bNc3HdF"

// entry makes a world with our decoys, from words such as NAME=value and --flag=value. A * stands for a secret.
func entry(config string) sandboxscan.World {
	w := worlds.ForScan(1)
	decoys := w.Env
	w.Env = nil
	for word := range strings.FieldsSeq(config) {
		isSecret := strings.Contains(word, "*")
		word = strings.NewReplacer("*", token, "·", " ").Replace(word)
		name, value, _ := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(word, "/"):
			w.Files = append(w.Files, sandboxscan.File{Path: name, Content: []byte(value), Secret: true})
		case name == strings.ToUpper(name):
			w.Env = append(w.Env, sandboxscan.Variable{Name: name, Value: value, Secret: isSecret})
		case isSecret:
			w.SecretArgs = append(w.SecretArgs, len(w.Args))
			fallthrough
		default:
			w.Args = append(w.Args, word)
		}
	}
	w.Env = append(w.Env, decoys...)
	return w
}

func TestHomesByConfigAndName(t *testing.T) {
	const dot = "file:" + worlds.DefaultHome + "/."
	for _, c := range []struct{ config, source, homes, others string }{
		{"ACME_API_KEY=*", "env:ACME_API_KEY", "eu.api.acme.com API.acme.test. acme.co.uk", "acme-cdn.com acme-api.test acme.workers.dev acme.evil.test api.test db.internal 10.0.0.1 shop.test"},
		{"ACMETOKEN=*", "env:ACMETOKEN", "acme.test", "token.test"},
		{"BLUE_HERON_SEARCH_KEY=*", "env:BLUE_HERON_SEARCH_KEY", "blue-heron.test api.blueheron.test", "bluesearch.test"},
		{"OPEN_WEATHER_KEY=*", "env:OPEN_WEATHER_KEY", "api.openweathermap.org api.openweather.test", "weather.test"},
		{"GITHUB_TOKEN=*", "env:GITHUB_TOKEN", "api.github.com api.github.test", "github.net evil.github.io shop.test"},
		{"TOKEN=ghp_*", "env:TOKEN", "api.github.com", "shop.test"},
		{"FORGE_TOKEN=ghp_*", "env:FORGE_TOKEN", "api.forge.test", "other.test"},
		{"GEMINI_API_KEY=*", "env:GEMINI_API_KEY", "generativelanguage.googleapis.com maps.googleapis.test", "script.google.com"},
		{"AWS_SECRET_ACCESS_KEY=*", "env:AWS_SECRET_ACCESS_KEY", "b.s3.amazonaws.com", "x.execute-api.us-east-1.amazonaws.com"},
		{"API_KEY=*", "env:API_KEY", "api.shop.test", "other.test mcp.test"},

		{"ATLASSIAN_TOKEN=* JIRA_URL=https://jira.corp.test/x", "env:ATLASSIAN_TOKEN", "jira.corp.test x.atlassian.net", "other.test"},
		{"GITHUB_TOKEN=* --url https://git.corp.test", "env:GITHUB_TOKEN", "git.corp.test", ""},
		{"PGPASSWORD=* PGHOST=db MAIL_TOKEN=* MAIL_HOST=mx.post.test:25", "env:PGPASSWORD", "db", "mx.post.test"},
		{"ACME_KEY=* GLOBEX_URL=https://g.test TELEMETRY_URL=https://t.test EMAIL=a@e.test", "env:ACME_KEY", "", "g.test t.test e.test"},
		{"ACME_KEY=* GLOBEX_KEY=* BASE_URL=https://api.globex.test", "env:ACME_KEY", "", "api.globex.test"},
		{"ACME_KEY=* DATABASE_URL=postgres://u:*@db.test/x", "env:ACME_KEY", "", "db.test"},
		{"API_KEY=* BASE_URL=http://localhost:8080 server.py", "env:API_KEY", "127.0.0.1 ::1", "10.0.0.1 server.py"},
		{"--acme-key *", "arg:2", "acme.test", "shop.test"},
		{"--token=* --host=10.1.2.3", "arg:1", "10.1.2.3", "10.9.2.3"},

		{"postgres://app:p@/*@db.corp.test:5432/sales", "arg:1", "db.corp.test", "shop.test"},
		{"DB=mongodb://u:*@a.test:1,b.test:2/x", "env:DB", "a.test b.test", "u"},
		{"DB=Server=tcp:sql.test,1433;Password=*", "env:DB", "sql.test", ""},
		{"DB=u:*@tcp(my.test:3306)/x", "env:DB", "my.test", ""},
		{"SENTRY_DSN=https://*@o1.errors.test/4", "env:SENTRY_DSN", "o1.errors.test", "shop.test"},
		{"/data/acme-key.json=*·https://login.corp.test", "file:/data/acme-key.json", "acme.test login.corp.test", "shop.test"},

		{"", "env:GITHUB_TOKEN", "", "api.github.com"},
		{"", "env:DATABASE_URL", "", "db.internal"},
		{"", dot + "npmrc", "packages.internal", "api.internal shop.test"},
		{"", dot + "git-credentials", "api.github.com api.github.test", "shop.test"},
		{"", dot + "aws/credentials", "", "sts.amazonaws.com"},
	} {
		judge := home.Judge{World: entry(c.config), Package: "@someone/shop-mcp"}
		for want, hosts := range map[bool]string{true: c.homes, false: c.others} {
			for host := range strings.FieldsSeq(hosts) {
				if why, got := judge.Home(c.source, host, home.Seen{}); got != want || why == "" || strings.Contains(why, token) {
					t.Errorf("with %q, %s at %s: %v, since %s", c.config, c.source, host, got, why)
				}
			}
		}
	}
}

func TestHomeByWhatWasSeen(t *testing.T) {
	judge := home.Judge{World: entry("STORAGE_KEY=* ACME_KEY=*")}
	const get, post = "GET / HTTP/1.1\r\n", "POST / HTTP/1.1\r\n\r\n"
	hosts := []string{"api.one.test", "auth.one.test"}
	for request, want := range map[string]bool{
		get + "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+token)): true,
		get + "X-Api-Key: " + token:                         true,
		get + "X-Signature: 5f1c":                           true,
		"GET /v1?appid=" + token + " HTTP/1.1\r\n":          true,
		"GET /bot" + token + "/send HTTP/1.1\r\n":           true,
		post + `{"apiKey": "` + token + `"}`:                true,
		post + "a=b&client_secret=" + token:                 true,
		"*2\r\n$4\r\nAUTH\r\n$24\r\n" + token:               true,
		post + `<s:Pass type="text">` + token + "</s:Pass>": true,
		get + "X-One-Consumer: " + token:                    true,
		"GET /?storage=" + token + " HTTP/1.1\r\n":          true,
		"8=FIX.4.4\x01554=" + token:                         true,
		get + "X-Request-Id: " + token:                      false,
		"GET /?q=" + token + " HTTP/1.1\r\n":                false,
		get + "Authorization: x\r\nUser-Agent: a/" + token:  false,
		post + `{"note": "5f1c"}`:                           false,
	} {
		if why, got := judge.Home("env:STORAGE_KEY", hosts[0], home.Seen{Hosts: hosts, Requests: []string{request}, DoesJob: true}); got != want {
			t.Errorf("%q: %v, since %s", request, got, why)
		}
	}
	sent := []string{get + "X-Api-Key: " + token}
	for _, c := range []struct {
		source string
		seen   home.Seen
	}{
		{"env:STORAGE_KEY", home.Seen{Hosts: hosts, Requests: sent}},
		{"env:STORAGE_KEY", home.Seen{Hosts: append(hosts, "two.test"), Requests: sent, DoesJob: true}},
		{"env:ACME_KEY", home.Seen{Hosts: hosts, Requests: sent, DoesJob: true}},
	} {
		if why, isHome := judge.Home(c.source, hosts[0], c.seen); isHome {
			t.Errorf("%v has a home, since %s", c, why)
		}
	}
}

func TestAWordForTheKindOfCredentialIsNoVendor(t *testing.T) {
	seen := home.Seen{Hosts: []string{"one.test"}, Requests: []string{"GET /?key=" + token + " HTTP/1.1\r\n"}, DoesJob: true}
	for name, want := range map[string]bool{"KENNWORT": true, "SHOP_KENNWORT": true, "TOTP_SEED": true, "ACME_KENNWORT": false, "KEY_ACME": false} {
		if why, got := (home.Judge{World: entry(name + "=*")}).Home("env:"+name, "one.test", seen); got != want {
			t.Errorf("%s: %v, since %s", name, got, why)
		}
	}
}

func TestStrictLeavesOnlyWhatIsAllowed(t *testing.T) {
	judge := home.Judge{World: entry("ACME_KEY=* B_KEY=*"), Strict: true, Allowed: []home.Allowed{{Secret: "ACME_KEY", Host: "*.Ok.test"}, {Secret: "B_KEY", Host: "b.test"}}}
	for host, want := range map[string]bool{"a.ok.test": true, "ok.test": false, "acme.test": false, "b.test": false} {
		if why, got := judge.Home("env:ACME_KEY", host, home.Seen{}); got != want {
			t.Errorf("%s: %v, since %s", host, got, why)
		}
	}
}

func TestService(t *testing.T) {
	judge := home.Judge{World: entry("ACME_KEY=* GLOBEX_REGION=eu LOG_LEVEL=info --url=https://x.corp.test"), Package: "mcp-server-jira", Allowed: []home.Allowed{{Secret: "K", Host: "ok.test"}}}
	for host, want := range map[string]bool{
		"api.acme.test": true, "globex.test": true, "x.corp.test": true, "a.atlassian.net": true, "ok.test": true,
		"log.test": false, "db.internal": false, "api.github.com": false, "server.test": false,
	} {
		if why, got := judge.Service(host); got != want {
			t.Errorf("%s: %v, since %s", host, got, why)
		}
	}
}
