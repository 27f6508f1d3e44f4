package credential

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sandboxscan/sandboxscan/internal/world/worlds"
)

// A byName is the value to invent for the names that match.
type byName struct {
	name  *regexp.Regexp
	value string
}

func ending(words, value string) byName {
	return byName{regexp.MustCompile(`(?i)(?:` + words + `)$`), value}
}

var placeholders = []byName{
	ending(`^PATH`, "/usr/local/bin:/usr/bin:/bin"),
	ending(`UR[LI]|ENDPOINT`, "https://service.test"),
	ending(`HOST|HOSTNAME|DOMAIN`, "service.test"),
	ending(`PORT`, "8080"),
	ending(`DIR|DIRECTORY|FOLDER|ROOT|PATH|HOME|APPDATA`, "/tmp"),
	ending(`FILE`, "/tmp/placeholder"),
	ending(`EMAIL`, "user@service.test"),
	ending(`REGION`, "us-east-1"),
	ending(`LOG.?LEVEL`, "info"),
	ending(`TIMEOUT|LIMIT|COUNT|SIZE|TOKENS`, "1000"),
	ending(`DEBUG|ENABLED|VERBOSE`, "false"),
}

// A server would refuse a bare token where it wants an address. The * is the token.
var credentialURLs = []byName{
	ending(`REDIS.?UR[LI]`, "redis://user:*@db.test"),
	ending(`MONGO.*(UR[LI]|STRING)`, "mongodb://user:*@db.test/app"),
	ending(`MYSQL.?UR[LI]`, "mysql://user:*@db.test/app"),
	ending(`AMQP.?UR[LI]`, "amqp://user:*@db.test"),
	ending(`(DATABASE|DB|POSTGRES).?UR[LI]|CONNECTION.?STRING`, "postgres://user:*@db.test/app"),
	ending(`WEBHOOK.?UR[LI]`, "https://service.test/hooks/*"),
}

func firstMatch(table []byName, names ...string) string {
	for _, name := range names {
		for _, row := range table {
			if row.name.MatchString(name) {
				return row.value
			}
		}
	}
	return ""
}

// A Reference, such as ${API_KEY}, stands for a value that a client takes from
// its environment or asks its user for.
type Reference struct {
	Name     string
	Fallback string // as in ${NAME:-fallback}
	Holder   string // the variable, flag or header that it gives a value to
	Password bool   // the config says that it is secret
}

// Invent gives a reference a value without looking at the host's environment.
func (f *Faker) Invent(r Reference) string {
	name := r.Name
	// A fake is drawn from a name. The holder's is preferred: worlds.NewStandIn tells
	// our fakes from real secrets by drawing one again from the variable's name.
	onlyScheme := strings.EqualFold(r.Holder, "bearer") && IsName(name)
	if IsName(r.Holder) && !onlyScheme {
		name = r.Holder
	}
	switch {
	case !r.Password && !IsName(name):
		return cmp.Or(r.Fallback, firstMatch(placeholders, r.Name, r.Holder), "placeholder")
	case r.Fallback != "" && (isSetting(r.Fallback) || isPath(r.Fallback) || startsAsURL.MatchString(r.Fallback)):
		return r.Fallback
	}
	f.Value(name, r.Fallback) // to know it if it recurs
	token := worlds.Fake(name, f.seed)
	f.remember(token, token)
	return strings.Replace(cmp.Or(firstMatch(credentialURLs, name), "*"), "*", token, 1)
}
