package sinkhole

import (
	"fmt"
	"strconv"
	"strings"
)

func bulk(text string) string { return fmt.Sprintf("$%d\r\n%s\r\n", len(text), text) }

// serveRedis answers what a client needs to become ready, and fails every other command.
func (w *wire) serveRedis() {
	for {
		words := w.redisCommand()
		if w.broken {
			return
		}
		if len(words) == 0 {
			continue
		}
		w.flush()
		switch strings.ToUpper(words[0]) {
		case "AUTH", "CLIENT", "SELECT", "READONLY", "MULTI", "DISCARD", "WATCH", "UNWATCH":
			w.say("+OK\r\n")
		case "PING":
			w.say("+PONG\r\n")
		case "INFO":
			w.say(bulk("# Server\r\nredis_version:7.4.0\r\nredis_mode:standalone\r\nloading:0\r\nrole:master\r\n"))
		case "HELLO":
			start, version := "*10", "2"
			if len(words) > 1 && words[1] == "3" {
				start, version = "%5", "3"
			}
			w.say(start + "\r\n" + bulk("server") + bulk("redis") + bulk("version") + bulk("7.4.0") + bulk("proto") + ":" + version + "\r\n" +
				bulk("mode") + bulk("standalone") + bulk("role") + bulk("master"))
		case "QUIT":
			w.say("+OK\r\n")
			return
		default:
			w.say("-ERR " + failure + "\r\n")
		}
	}
}

// redisCommand reads an array of strings, or a line of words.
func (w *wire) redisCommand() (words []string) {
	line := w.line()
	count, isArray := strings.CutPrefix(line, "*")
	if !isArray {
		return strings.Fields(line)
	}
	for n, _ := strconv.Atoi(count); n > 0 && !w.broken; n-- {
		length, err := strconv.Atoi(strings.TrimPrefix(w.line(), "$"))
		w.broken = w.broken || err != nil
		words = append(words, w.take(length))
		w.line()
	}
	return words
}
