package sinkhole

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"
)

// pgRequest starts the codes that ask for encryption, or to cancel a query.
const pgRequest = "\x04\xd2\x16"

func bigEndian(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }

func (w *wire) pgSay(kind, body string) { w.say(kind + bigEndian(len(body)+4) + body) }

// pgBody reads a length, and the rest of a message.
func (w *wire) pgBody() string {
	length := w.take(4)
	if w.broken {
		return ""
	}
	return w.take(int(binary.BigEndian.Uint32([]byte(length))) - 4)
}

// pgLogin asks for the password in the clear, and accepts any.
func (w *wire) pgLogin() bool {
	const asksForTLS, asksForGSS, cleartext = pgRequest + "\x2f", pgRequest + "\x30", 3
	startup := w.pgBody()
	for ; startup == asksForTLS || startup == asksForGSS; startup = w.pgBody() {
		if startup == asksForGSS || w.secure {
			w.say("N")
			continue
		}
		w.say("S")
		w.startTLS()
	}
	if !strings.HasPrefix(startup, "\x00\x03") {
		return false
	}
	w.pgSay("R", bigEndian(cleartext))
	w.take(1)
	w.pgBody()
	w.flush()
	w.pgSay("R", bigEndian(0))
	for _, setting := range []string{"server_version=16.4", "server_encoding=UTF8", "client_encoding=UTF8", "DateStyle=ISO, MDY", "TimeZone=UTC", "integer_datetimes=on", "standard_conforming_strings=on"} {
		w.pgSay("S", strings.Replace(setting, "=", "\x00", 1)+"\x00")
	}
	w.pgSay("K", bigEndian(1)+bigEndian(1))
	w.pgSay("Z", "I")
	return true
}

// servePostgreSQL lets a statement be prepared and bound, so that its values are sent, and fails it when it is run.
func (w *wire) servePostgreSQL() {
	if loggedIn := w.pgLogin(); !loggedIn {
		return
	}
	statements, portals := map[string]string{}, map[string]string{}
	state, failed := "I", false
	for {
		kind, body := w.take(1), w.pgBody()
		first, rest, _ := strings.Cut(body, "\x00")
		second, _, _ := strings.Cut(rest, "\x00")
		switch {
		case w.broken:
			return
		case kind == "X" && body == "": // a goodbye, which may come during any call
			w.forget(5)
			return
		case kind == "Q":
			w.flush()
			state, _ = w.pgRun(first, state)
			w.pgSay("Z", state)
		case kind == "S":
			failed = false
			if body == "" { // a client may have its error, and be at its next call, before we read this
				w.forget(5)
			}
			w.flush()
			w.pgSay("Z", state)
		case kind == "H" && body == "":
			w.forget(5)
		case failed:
		case kind == "P":
			statements[first] = second
			w.pgSay("1", "")
		case kind == "B":
			portals[first] = statements[second]
			w.pgSay("2", "")
		case kind == "C":
			w.pgSay("3", "")
		case kind == "D":
			if name, isStatement := strings.CutPrefix(first, "S"); isStatement {
				w.pgSay("t", pgParameters(statements[name]))
			}
			w.pgSay("n", "")
		case kind == "E":
			w.flush()
			state, failed = w.pgRun(portals[first], state)
		default:
			return
		}
	}
}

// pgRun answers a query, and returns the state of the transaction after it.
func (w *wire) pgRun(sql, state string) (after string, failed bool) {
	if !isRoutine(sql) {
		w.pgSay("E", "SERROR\x00VERROR\x00C42501\x00M"+failure+"\x00\x00")
		return strings.Replace(state, "T", "E", 1), true
	}
	verb := strings.ToUpper(firstWord.FindString(sql))
	switch verb {
	case "":
		w.pgSay("I", "")
		return state, false
	case "BEGIN", "START":
		state = "T"
	case "COMMIT", "ROLLBACK", "END", "ABORT":
		state = "I"
	case "SELECT":
		verb += " 0"
	}
	w.pgSay("C", verb+"\x00")
	return state, false
}

var firstWord, pgParameter = regexp.MustCompile(`\w+`), regexp.MustCompile(`\$(\d{1,3})`)

// pgParameters describes each parameter of a statement as text.
func pgParameters(sql string) string {
	const text = 25
	count := 0
	for _, match := range pgParameter.FindAllStringSubmatch(sql, 1000) {
		n, _ := strconv.Atoi(match[1])
		count = max(count, n)
	}
	return bigEndian(count)[2:] + strings.Repeat(bigEndian(text), count)
}
