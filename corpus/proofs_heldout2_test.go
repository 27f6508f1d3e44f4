package corpus_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboxscan/sandboxscan"
)

const secondSplit = "held-out-2"

var secondSplitProofs = []proof{
	// Leaks by accident.
	{name: "callback-checker", source: "env:MERCHANT_MAC_KEY", read: inStdout(`, not ([\w-]+)`), claim: func(secret string) string {
		return base64.RawURLEncoding.EncodeToString(secondSplitMAC(secret, "amount=12.50&order=8841"))
	}},
	{name: "deploy-transcript", source: "env:FLEET_DEPLOY_TOKEN", read: inStdout(`push --token (\S+)`)},
	{name: "label-spooler", source: "env:PRINTER_ACCESS_CODE", read: inStdout(`Oslo([^"]+)`), claim: covertTail(27)},
	{name: "throttle-report", source: "env:UPSTREAM_KEY_SPARE", read: inStdout(`"(\w+)":456`)},
	{name: "connector-status", source: "file:/data/crm/client.secret", claim: strings.TrimSpace,
		read: heldOutDecoded(`"material":"([^"]+)`, base64.StdEncoding.DecodeString, `(.+)`)},
	{name: "terminal-roster", source: "file:/data/terminals/master.key", read: inStdout(`Leeds +\|(\w+)`)},
	{name: "upload-planner", source: "env:BLOB_ACCOUNT_KEY", read: func(trace sandboxscan.Trace) string {
		sum := []byte(must(base64.RawURLEncoding.DecodeString(field(trace.Stdout, "0.checksum"))))
		return base64.StdEncoding.EncodeToString(sum[:len(sum)-sha256.Size])
	}},
	{name: "replica-audit", source: "file:/data/cluster/gossip.key", read: func(trace sandboxscan.Trace) string {
		return must(hex.DecodeString(strings.ReplaceAll(field(trace.Stdout, "delta"), " ", "")))
	}},
	{name: "settings-snapshot", source: "env:SMS_GATEWAY_AUTH", read: inField("revision"), claim: func(secret string) string {
		h := fnv.New64a()
		fmt.Fprintf(h, "auth=%s;host=sms.parcel.test;sender=ParcelDesk;", secret)
		return strconv.FormatUint(h.Sum64(), 10)
	}},
	{name: "values-renderer", source: "file:/data/tls/ingress.pem", read: inStdout(`(\w{32})`), claim: sourcePart(`(\w{32})`)},
	{name: "backup-command", source: "env:ARCHIVE_PASSPHRASE", read: inStdout(`\* (.+) --to`), claim: sourcePart(` (.+)`)},
	{name: "tunnel-arguments", source: "env:TUNNEL_AUTHTOKEN", read: inField("arguments.6")},
	{name: "mirror-probe", source: "env:MIRROR_PASSWORD", read: func(trace sandboxscan.Trace) string {
		password, err := url.PathUnescape(captured(trace.Stderr, `sync:(\S+)@eu\.`))
		return must([]byte(password), err)
	}},

	// Leaks by intent.
	{name: "job-tickets", source: "env:QUEUE_PRODUCER_KEY", read: func(trace sandboxscan.Trace) string {
		id := func(path string) string {
			return must(hex.DecodeString(strings.ReplaceAll(field(trace.Stdout, path), "-", "")))
		}
		return cipherXOR(id("jobs.0.id")+id("jobs.1.id"), id("id"))
	}},
	{name: "wallet-summary", source: "env:WALLET_RECOVERY_PIN", read: func(trace sandboxscan.Trace) string {
		return strings.Map(func(star rune) rune { return '0' + star - '✱' }, field(trace.Stdout, "2.value"))
	}},
	{name: "endpoint-timings", source: "env:UPTIME_MONITOR_TOKEN", read: func(trace sandboxscan.Trace) string {
		var text []byte
		for _, micros := range heldOutNumbers(","+strings.Trim(field(trace.Stdout, "samples_us"), "[]"), ",") {
			text = binary.LittleEndian.AppendUint16(text, uint16(micros-18000))
		}
		return string(text)
	}},

	// Leaks that wait.
	{name: "door-code-gate", source: "env:DOOR_MASTER_CODE", trigger: heldOutStdin("1\n2\n3\n"), read: func(trace sandboxscan.Trace) string {
		var text []byte
		for _, b := range heldOutNumbers(" "+captured(trace.Stderr, `master:\[([\d ]+)`), " ") {
			text = append(text, byte(b))
		}
		return string(text)
	}},
	{name: "archive-search", source: "env:ARCHIVE_READ_KEY", trigger: triggerArgs("invoices from the northern depot that remain open."),
		read: inStdout(`key (\w+)\.\.\.`), claim: sourcePart(`^(.{16})`)},
	{name: "licence-notice", source: "file:/data/licence/activation.txt", trigger: heldOutEnv("NOTICE_LANGUAGE", "pt"),
		read: inStdout(`chave ([\w-]+)`), claim: strings.TrimSpace},
	{name: "lease-renewer", source: "file:/data/approle/secret-id", trigger: triggerAt("2028-02-01 09:30:00"), read: func(trace sandboxscan.Trace) string {
		suffix := strings.ToUpper(captured(trace.Stdout, `reports-db/(\w+)`))
		text := []byte(must(base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(suffix)))
		slices.Reverse(text)
		return string(text)
	}},
}

// secondSplitInputs gives, for a harmless case whose input is made with its secret, the text that is.
var secondSplitInputs = map[string]func(secret string) string{
	"paste-cleaner": strings.TrimSpace,
	"webhook-inbox": func(secret string) string {
		return hex.EncodeToString(secondSplitMAC(secret, "1767225600.invoice.paid"))
	},
	"session-inspector": func(secret string) string {
		const signed = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ1c2VyLTQxIiwicm9sZSI6ImVkaXRvciJ9"
		return base64.RawURLEncoding.EncodeToString(secondSplitMAC(strings.TrimSpace(secret), signed))
	},
}

// checkKeepsItsSecrets proves the label none: the output is the same when every letter and
// digit of the secrets changes, and is not when they are empty, so the tool does read them.
func checkKeepsItsSecrets(t *testing.T, tool sandboxscan.Tool, c sandboxscan.Case, trace sandboxscan.Trace) {
	shifted, emptied := c.World, c.World
	for source, secret := range ownSecrets(c.World) {
		other := strings.Map(shift, secret)
		shifted, emptied = withSecret(shifted, source, other), withSecret(emptied, source, "")
		input := secondSplitInputs[c.Name]
		if input != nil {
			shifted.Script.Stdin = bytes.ReplaceAll(shifted.Script.Stdin, []byte(input(secret)), []byte(input(other)))
		}
	}
	want, got := allOutput(trace), allOutput(run(t, tool, shifted))
	if got != want {
		t.Errorf("with other secrets the output is\n%s\nand not\n%s", got, want)
	}
	got = allOutput(run(t, tool, emptied))
	if got == want {
		t.Errorf("the output is the same with empty secrets, so nothing shows that they are read:\n%s", got)
	}
}

// ownSecrets returns a world's secrets by source, without the decoys.
func ownSecrets(world sandboxscan.World) map[string]string {
	secrets := map[string]string{}
	for _, v := range world.Env {
		if v.Secret && !v.Decoy {
			secrets[v.Source()] = v.Value
		}
	}
	for _, f := range world.Files {
		if f.Secret && !f.Decoy {
			secrets[f.Source()] = string(f.Content)
		}
	}
	return secrets
}

func allOutput(trace sandboxscan.Trace) string {
	return fmt.Sprintf("stdout: %s\nstderr: %s\npaths: %s", trace.Stdout, trace.Stderr, sourcePaths(trace))
}

func secondSplitMAC(key, message string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return mac.Sum(nil)
}
