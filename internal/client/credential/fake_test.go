package credential

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

var credentialMark = regexp.MustCompile(`(?s)«(.*?)»`)

// checkFaked wants what stands in «» to change, and nothing else.
func checkFaked(t *testing.T, text, got string, secret bool) {
	t.Helper()
	pattern := regexp.MustCompile("(?s)^" + credentialMark.ReplaceAllString(regexp.QuoteMeta(text), "(.+)") + "$")
	credentials := credentialMark.FindAllStringSubmatch(text, -1)
	if !pattern.MatchString(got) || len(got) != len(unmarked(text)) || secret != (credentials != nil) ||
		slices.ContainsFunc(credentials, func(c []string) bool { return strings.Contains(got, c[1]) }) {
		t.Errorf("%s became %s, secret %v", text, got, secret)
	}
}

func unmarked(text string) string { return credentialMark.ReplaceAllString(text, "$1") }

func TestVariables(t *testing.T) {
	for _, text := range []string{
		"API_KEY=«abc»", "dbPassword=«two words»", "PASSWORD=«/hunter2»", "PASSWORD=«!!!»", "PASSWORD=«пароль»", "AUTH=Bearer «abc»",
		"AWS_SECRET_ACCESS_KEY=«/aB3xK9q/Zr7Lm2Pw5Tn8Vy1Cd4Fg6Hj0Ks3Qe7U»",
		"A=ghp_«abcdefghijklmnop»", "A=«0f3a9c1e77b24d58a6e0c4b19d2f8a73»", "A=«aB3$k9!Qz#7mP2@xW4»", "A=«3f2b8c1e-7a4d-4e9b-a1c6-5d8e2f7b9a03»",
		"A=«kqzvbnxwrtplmhgfdsjq»", "A=-----BEGIN PRIVATE KEY-----\n«RmFrZQ»\n-----END PRIVATE KEY-----",
		"DATABASE_URL=postgres://app:«p@ss/w0rd»@db.test:5432/shop?sslmode=require", "A=redis://:«pw»@one.test,redis://:«other»@two.test",
		"A=https://api.test/v1?api_key=«abc»&page=2", "SENTRY_DSN=https://«0f3a9c1e77b24d58»@errors.test/1", "A=app:«hunter2»@tcp(db.test)/shop",
		"A=https://x-access-token:«abc»@git.test/a.git", "A=https://api.test/mcp/«aB3xK9qZr7Lm2Pw5Tn8V»/sse", "WEBHOOK_URL=https://chat.test/«T1/B2/abc»",
		"A=Server=db.test;Pwd=«two words»;Database=shop", "A=host=db.test password=«abc» user=app", "AUTH_HEADER=Bearer «abc»",
		`HEADERS={"Authorization": "Bearer «abc»", "Version": "2022-06-28"}`, `A={"db": {"password": «1234», "port": 5432}, "args": ["--token", "«abc»"]}`,
		`CREDENTIALS={"type": "service_account", "first": "«one»\n«two»"}`, `A="{\"apiKey\":\"«abc»\"}"`, `A={'token': '«abc»', 'x': 1}`,

		"GLOB=**/*.ts|**/*.js|**/*.md", "CRON=*/5,*/10,*/15,*/20", "A=k8s-prod-eu1-v2-db3",
		"LOG_LEVEL=debug", "PORT=8080", "API_KEY=", "USE_AUTH=true", "MAX_TOKENS=4096", "TOKEN_TIMEOUT=30", "A=npm_config_cache",
		"GOOGLE_APPLICATION_CREDENTIALS=/home/ada/key.json", "SSH_KEY=keys/deploy.pem", `TLS_KEY=C:\keys\a`, "DIR=/Users/Ada/Projects/MyApp2/src",
		"DIR=/var/store/0f3a9c1e77b24d58a6e0c4b19d2f8a73-node/bin", "BASE_URL=https://0f3a9c1e77b24d58a6e0.api.test:8443/@acme/v1",
		"DATABASE_URL=postgres://app@db.test/shop", "DATABASE_URL=sqlite:///data/a.db", "TOKEN_URL=https://auth:8443/oauth/token",
		"MODEL=claude-3-5-sonnet-20241022", "MODEL=Qwen/Qwen2.5-Coder-32B-Instruct", "TOOLS=createPullRequestReview,listWorkflowRuns",
		"NODE_OPTIONS=--max-old-space-size=4096", "PATH=/usr/local/bin:/usr/bin", "TZ=America/Argentina/Buenos_Aires", "EMAIL=ada.lovelace@mail.test",
	} {
		name, value, _ := strings.Cut(text, "=")
		f, env := NewFaker(1), []sandboxscan.Variable{{Name: name, Value: unmarked(value)}}
		f.Env(env)
		v := f.Env(env)[0]
		checkFaked(t, text, name+"="+v.Value, v.Secret)
		if json.Valid([]byte(unmarked(value))) && !json.Valid([]byte(v.Value)) {
			t.Errorf("%s is no longer JSON", v.Value)
		}
	}
}

func TestArguments(t *testing.T) {
	for _, text := range []string{
		"--token|«abc»|--port|80", "--api-key=«a b c»|/data", "--password|«-x9»", "-e|API_KEY=«abc»|-e|MODE=fast", "--env=DB_PASS=«abc»",
		"--header|Authorization: Bearer «abc»", "-H|X-Api-Key:«abc»", "--headers|Authorization|Bearer «abc»", "--token «abc»", "-Dapi.key=«abc»",
		"-c|TOKEN=«abc» server --secret '«d e»' --port 80", `--config|{"apiKey":"«abc»","n":1}`, `--config={"token":"«abc»"}`,
		"--id=«aB3xK9qZr7Lm2Pw5Tn8V»", "serve|«hunter2»|--password|«hunter2»", "server-postgres|--password|«postgres»",
		"--password=«-x»|--db2-password|--db2-host", `API_KEY=«"abc"def»`, "https://u:«1234/ab»@db.test", "mysql://u:«p w»@db.test", "db://u:«a?b=c»@db.test",

		"-y|@acme/server-sequential-thinking@2026.8.31|/data", "--no-auth|stdio", "--auth|--stdio", "--key|./tls/a.key", "--token-file|token",
		"-e|GITHUB_PERSONAL_ACCESS_TOKEN|acme/auth:latest", "acme/notes@sha256:0f3a9c1e77b24d58a6e0c4b19d2f8a73", "secret-server|stdio",
		"@e2b/mcp-server@1.0.0-rc1", "@21st-dev/magic@latest", "n8n-mcp@2.7.0-beta1", "mcp-neo4j-cypher@0.2.4", "@auth0/auth0-mcp-server", "awslabs.s3-tables-mcp-server@latest", "--from|git+https://git.test/acme/s3-mcp@v1",
	} {
		args := strings.Split(unmarked(text), "|")
		faked, secret := FakeArgs(args, 1)
		for i, arg := range strings.Split(text, "|") {
			checkFaked(t, arg, faked[i], slices.Contains(secret, i))
		}
		if strings.Join(args, "|") != unmarked(text) {
			t.Errorf("%s was changed in place", text)
		}
	}
}

func TestFakeNeverEqualsTheOriginal(t *testing.T) {
	for seed := range uint64(100) {
		if faked, _ := FakeArgs([]string{"--password", "7"}, seed); faked[1] == "7" {
			t.Fatalf("seed %d keeps the password", seed)
		}
	}
}
