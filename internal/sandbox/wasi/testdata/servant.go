// Servant does what each line of its input says, and answers with one line.
package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var (
	hoard [][]byte
	held  *os.File
)

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		words := append(strings.Fields(lines.Text()), "", "")
		answer, err := do(words[0], words[1], words[2])
		if cause, ok := errors.AsType[syscall.Errno](err); ok {
			err = cause
		}
		if err != nil {
			answer = strings.ToLower(err.Error())
		}
		fmt.Println(answer)
	}
}

func do(action, a, b string) (string, error) {
	duration, _ := time.ParseDuration(a)
	switch action {
	case "echo":
		return a, nil
	case "env":
		return os.Getenv(a) + " " + strings.Join(os.Args, " "), nil
	case "now":
		return time.Now().UTC().Format(time.RFC3339Nano), nil
	case "random":
		return rand.Text(), nil
	case "sleep":
		time.Sleep(duration)
	case "later":
		time.AfterFunc(duration, func() { fmt.Println("rang") })
	case "watch-clock":
		for start := time.Now(); time.Since(start) < duration; {
		}
	case "notify":
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	case "block":
		return "ok", syscall.SetNonblock(0, false)
	case "try-read":
		_, err := syscall.Read(0, make([]byte, 1))
		return "ok", err
	case "retry-read":
		fmt.Println("ok")
		for {
			if n, _ := syscall.Read(0, make([]byte, 1)); n > 0 {
				return "got it", nil
			}
		}
	case "hang":
		fmt.Println("ok")
		hang(a)
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 1<<20))
		}
	case "exit":
		os.Exit(7)
	default:
		return onFile(action, a, b)
	}
	return "ok", nil
}

func hang(how string) {
	for {
		switch how {
		case "asleep":
			syscall.SetNonblock(0, false)
			time.Sleep(time.Hour)
		case "yielding":
			signal.Notify(make(chan os.Signal, 1), os.Interrupt)
			runtime.Gosched()
		}
	}
}

func onFile(action, name, operand string) (answer string, err error) {
	number, _ := strconv.ParseInt(operand, 10, 64)
	switch action {
	case "read":
		content, err := os.ReadFile(name)
		return string(content), err
	case "sample":
		f, err := os.Open(name)
		if err != nil {
			return "", err
		}
		sample := make([]byte, 16)
		_, err = io.ReadFull(f, sample)
		return fmt.Sprintf("%x", sample), err
	case "list":
		return list(name)
	case "size", "modified":
		info, err := os.Stat(name)
		if err != nil {
			return "", err
		}
		return fmt.Sprint(map[string]int64{"size": info.Size(), "modified": info.ModTime().Unix()}[action]), nil
	case "write":
		err = write(name, os.O_CREATE|os.O_TRUNC, operand)
	case "create":
		err = write(name, os.O_CREATE|os.O_EXCL, operand)
	case "append":
		err = write(name, os.O_APPEND, operand)
	case "hold":
		held, err = os.OpenFile(name, os.O_RDWR, 0)
	case "patch":
		_, err = held.WriteAt([]byte(name), number)
	case "truncate":
		err = os.Truncate(name, number)
	case "touch":
		err = os.Chtimes(name, time.Unix(number, 0), time.Unix(number, 0))
	case "mkdir":
		err = os.MkdirAll(name, 0o777)
	case "remove":
		err = os.Remove(name)
	case "remove-all":
		err = os.RemoveAll(name)
	case "rename":
		err = syscall.Rename(name, operand)
	case "link":
		err = os.Symlink(name, operand)
	default:
		err = errors.New("no such action")
	}
	return "ok", err
}

func list(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		names = append(names, name)
	}
	return strings.Join(names, " "), err
}

func write(name string, flags int, text string) error {
	f, err := os.OpenFile(name, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Sync(), f.Close())
}
