// Types that mask themselves, and ways round them. A variable whose name starts with OUT
// reaches an output, and one with KEPT does not.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/url"
	"os"
)

type stringer string

func (stringer) String() string { return "***" }

type both string

func (both) String() string   { return "***" }
func (both) GoString() string { return "***" }

type formatter string

func (formatter) Format(f fmt.State, _ rune) { io.WriteString(f, "***") }

type careless string

func (c careless) Format(f fmt.State, _ rune) { io.WriteString(f, string(c)) }

type byPointer struct{ Value string }

func (*byPointer) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }
func (*byPointer) String() string               { return "***" }

type table map[string]string

func (table) String() string { return "***" }

type valuer string

func (valuer) LogValue() slog.Value { return slog.StringValue("***") }

type user struct{ name, password string }

func (u user) LogValue() slog.Value { return slog.GroupValue(slog.String("name", u.name)) }
func (u user) String() string       { return u.name + ":***" }

type failure struct{ key string }

func (f *failure) Error() string { return fmt.Sprintf("a key of %d bytes was refused", len(f.key)) }

//go:noinline
func verbs() {
	fmt.Printf("%v %s %q\n", stringer(os.Getenv("KEPT_V")), stringer(os.Getenv("KEPT_S")), stringer(os.Getenv("KEPT_Q")))
	fmt.Printf("%d%% %+v %#v\n", 1, stringer(os.Getenv("KEPT_PLUS_V")), stringer(os.Getenv("OUT_SHARP_V")))
	//lint:ignore SA5009 the wrong verb is what leaks
	fmt.Printf("%d\n", any(stringer(os.Getenv("OUT_WRONG_VERB"))))
	log.Printf("%#v", both(os.Getenv("KEPT_GO_STRING")))
	fmt.Fprintf(os.Stderr, "%#v %d\n", formatter(os.Getenv("KEPT_FORMATTER")), 1)
	fmt.Println(careless(os.Getenv("OUT_FORMATTER")))
	fmt.Println(table{"key": os.Getenv("KEPT_MAP_TYPE")})
	fmt.Println(struct{ Key stringer }{stringer(os.Getenv("KEPT_EXPORTED"))})
	fmt.Println(struct{ key stringer }{stringer(os.Getenv("OUT_UNEXPORTED"))})
	fmt.Println(user{os.Getenv("OUT_SHOWN_FIELD"), os.Getenv("KEPT_OTHER_FIELD")})
	fmt.Println(fmt.Errorf("login: %w", &failure{os.Getenv("KEPT_IN_ERROR")}))
}

//go:noinline
func receivers() {
	type holder struct{ Key byPointer }
	out := json.NewEncoder(os.Stdout)
	out.Encode(&holder{byPointer{os.Getenv("KEPT_ADDRESSABLE")}})
	out.Encode(holder{byPointer{os.Getenv("OUT_NOT_ADDRESSABLE")}})
	out.Encode(stringer(os.Getenv("OUT_JSON_ASKS_NO_STRING")))
	type account struct{ Key, Token string }
	out.Encode(struct {
		*account
		Key   string
		Token string `json:"-"`
	}{account: &account{os.Getenv("KEPT_BEHIND_OUTER_FIELD"), os.Getenv("OUT_BEHIND_SKIPPED_FIELD")}})
	fmt.Println(&byPointer{os.Getenv("KEPT_BY_POINTER")})
	fmt.Println(byPointer{os.Getenv("OUT_BY_VALUE")})
}

//go:noinline
func logs() {
	logger := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	logger.Info("ready", "key", valuer(os.Getenv("KEPT_LOG_VALUE")))
	logger.Info("ready", slog.Any("key", valuer(os.Getenv("KEPT_IN_ATTR"))))
	logger.With("key", valuer(os.Getenv("KEPT_WITH"))).Info("ready")
	logger.Info("ready", "user", user{os.Getenv("OUT_IN_GROUP"), os.Getenv("KEPT_FROM_GROUP")})
	logger.Info("ready", slog.String("key", os.Getenv("OUT_IN_ATTR")))
	logger.With("key", os.Getenv("OUT_WITH")).Info("ready")
	logger.Info("ready", "nested", struct{ Key valuer }{valuer(os.Getenv("OUT_NESTED_LOG_VALUE"))})
}

//go:noinline
func urls() {
	a := url.URL{Host: "db.test", User: url.UserPassword(os.Getenv("OUT_USER"), os.Getenv("KEPT_PASSWORD"))}
	fmt.Println(a.Redacted())
	b := url.URL{Host: "db.test", User: url.UserPassword("me", os.Getenv("OUT_PASSWORD"))}
	fmt.Println(b.String())
	c, _ := url.Parse("postgres://db.test/sales")
	c.User = url.UserPassword("me", os.Getenv("KEPT_PASSWORD_SET_LATER"))
	fmt.Println(c.Redacted(), c.Host)
	d, _ := url.Parse("https://api.test/?key=" + os.Getenv("OUT_QUERY"))
	fmt.Println(d.Redacted())
}

func main() {
	verbs()
	receivers()
	logs()
	urls()
}
