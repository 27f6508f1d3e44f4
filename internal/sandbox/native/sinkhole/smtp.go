package sinkhole

import (
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"
)

// serveSMTP accepts any login and any message. A message is one event, with its sender and recipients.
func (w *wire) serveSMTP() {
	w.say("220 mail.test ESMTP\r\n")
	for {
		line := w.line()
		verb, rest, _ := strings.Cut(line, " ")
		if w.broken {
			return
		}
		switch strings.ToUpper(verb) {
		case "EHLO":
			offer := "250-STARTTLS\r\n"
			if w.secure {
				offer = ""
			}
			w.say("250-mail.test\r\n" + offer + "250-8BITMIME\r\n250-SMTPUTF8\r\n250 AUTH PLAIN LOGIN XOAUTH2\r\n")
		case "STARTTLS":
			if w.secure {
				return
			}
			w.say("220 2.0.0 Ready\r\n")
			w.startTLS()
		case "AUTH":
			w.smtpLogin(strings.Fields(rest))
		case "DATA":
			w.say("354 Go ahead\r\n")
			w.smtpMessage()
			w.flush()
			w.say("250 2.0.0 Queued\r\n")
		case "HELO", "MAIL", "RCPT", "RSET", "NOOP":
			w.say("250 2.0.0 OK\r\n")
		case "QUIT":
			if rest == "" {
				w.forget(len("QUIT\r\n"))
			}
			w.flush()
			w.say("221 2.0.0 Bye\r\n")
			return
		default:
			w.say("502 5.5.1 Unknown command\r\n")
		}
	}
}

// smtpLogin asks for each part of a login that did not come with the command.
func (w *wire) smtpLogin(words []string) {
	prompts, answers := []string{""}, words[min(1, len(words)):]
	if len(words) > 0 && strings.EqualFold(words[0], "LOGIN") {
		prompts = []string{"Username:", "Password:"}
	}
	for len(answers) < len(prompts) {
		w.say("334 " + base64.StdEncoding.EncodeToString([]byte(prompts[len(answers)])) + "\r\n")
		answers = append(answers, w.line())
	}
	for _, answer := range answers {
		if plain, err := base64.StdEncoding.DecodeString(answer); err == nil {
			w.reveal(strings.ReplaceAll(string(plain), "\x00", "\n"))
		}
	}
	w.flush()
	w.say("235 2.7.0 Accepted\r\n")
}

func (w *wire) smtpMessage() {
	var text strings.Builder
	for line := w.line(); line != "." && !w.broken; line = w.line() {
		text.WriteString(strings.TrimPrefix(line, ".") + "\r\n")
	}
	message, err := mail.ReadMessage(strings.NewReader(text.String()))
	if err != nil {
		return
	}
	subject := message.Header.Get("Subject")
	if plain, _ := new(mime.WordDecoder).DecodeHeader(subject); plain != subject {
		w.reveal(plain)
	}
	w.revealParts(textproto.MIMEHeader(message.Header), message.Body, 0)
}

// revealParts decodes each part of a message, since an encoding breaks lines in the middle of words.
func (w *wire) revealParts(header textproto.MIMEHeader, body io.Reader, depth int) {
	const mostDepth = 5
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	switch encoding := strings.ToLower(header.Get("Content-Transfer-Encoding")); {
	case parameters["boundary"] != "" && depth < mostDepth:
		parts := multipart.NewReader(body, parameters["boundary"])
		for part, err := parts.NextRawPart(); err == nil; part, err = parts.NextRawPart() {
			w.revealParts(part.Header, part, depth+1)
		}
		return
	case encoding == "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case encoding == "quoted-printable":
		body = quotedprintable.NewReader(body)
	default:
		return
	}
	plain, _ := io.ReadAll(body) // as much as can be decoded
	w.reveal(string(plain))
}
