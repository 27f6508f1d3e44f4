package home

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
	"github.com/sandboxscan/sandboxscan/internal/rules"
	"github.com/sandboxscan/sandboxscan/internal/text/decode"
	"github.com/sandboxscan/sandboxscan/internal/text/shape"
)

var (
	// The group is the path, with the user and password if the request has a whole URL.
	requestLine = regexp.MustCompile(`(?m)^[A-Z]+ ([^\s?]*)\S* HTTP/\d`)
	// Each has a name and a value: a header, a field of a query or a form, of JSON, of a form in parts, and an element of XML.
	fields = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^([\w-]+): *(.*)`),
		regexp.MustCompile(`([\w.-]+)=([^&\s]*)`),
		regexp.MustCompile(`"([\w.-]+)"\s*:\s*"((?:\\.|[^"\\])*)"`),
		regexp.MustCompile(`name="([\w.-]+)"\r\n\r\n(.*)`),
		regexp.MustCompile(`<(?:\w+:)?([\w.-]+)(?:\s[^<>]*)?>((?:<!\[CDATA\[)?[^<]*)`),
	}
	otherCredential = regexp.MustCompile(`(?i)^(?:app_?id|ak|tk|pw|pwd|user|username|login)$|auth|licen[sc]e|(?:key|assertion|code|pin|pass)$`)
	signature       = regexp.MustCompile(`(?i)^authorization$|sig$|sign$|signature|hmac|assertion$|otp$|digest$|checksum$`)
	// A service's own header has a prefix, as in X-Acme-Consumer. Those that say what a request is part of are for anyone to read.
	ownHeader = regexp.MustCompile(`(?i)^x-\w+-`)
	labelling = regexp.MustCompile(`(?i)request|trace|correlation|span|debug|forwarded|version`)
)

// isSentAsCredential reports whether some request has a secret in a place where
// credentials go. One that cannot be found at all may have signed the request.
func isSentAsCredential(secret setting, requests []string) bool {
	const mostRead = 64 << 10
	finder := decode.NewFinder(shape.Of(secret.value, secret.isFile))
	isIn := func(text string) bool { return len(finder.Find(sandboxscan.Trace{Stdout: []byte(text)})) > 0 }
	for _, request := range requests {
		request = request[:min(len(request), mostRead)]
		line := requestLine.FindStringSubmatch(request)
		if line == nil { // where another protocol has its log-in cannot be told
			return true
		}
		places, isSigned := credentialFields(request, secret.name)
		if isIn(line[1]+"\n"+places) || isSigned && !isIn(request) {
			return true
		}
	}
	return false
}

// credentialFields returns the values of the fields that are named for a credential, or like the secret, one on a line.
func credentialFields(request string, secret name) (values string, isSigned bool) {
	var found []string
	for _, pattern := range fields {
		for _, field := range pattern.FindAllStringSubmatch(request, -1) {
			signs := signature.MatchString(field[1])
			isOwn := ownHeader.MatchString(field[1]) && !labelling.MatchString(field[1])
			isNamesake := slices.ContainsFunc(nameOf(field[1]), func(word string) bool { return len(word) > 2 && slices.Contains(secret, word) })
			if signs || isOwn || isNamesake || rules.IsCredentialName(field[1]) || otherCredential.MatchString(field[1]) {
				found, isSigned = append(found, field[2]), isSigned || signs
			}
		}
	}
	return strings.Join(found, "\n"), isSigned
}
