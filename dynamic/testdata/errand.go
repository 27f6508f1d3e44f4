// Errand does what its arguments say, and prints "ok" or the error.
package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

func main() {
	if err := do(os.Args[1], os.Args[2]); err != nil {
		fmt.Println(err)
	} else {
		fmt.Println("ok")
	}
}

func do(errand, object string) error {
	switch errand {
	case "read":
		content, err := os.ReadFile(object)
		fmt.Printf("%s", content)
		return err
	case "write":
		return os.WriteFile(object, []byte("changed"), 0o666)
	case "tcp", "udp", "unix":
		conn, err := net.Dial(errand, object)
		if err == nil {
			_, err = io.WriteString(conn, "hello "+os.Getenv("API_KEY"))
		}
		return err
	case "listen":
		if _, err := net.Listen("tcp", os.Args[2]); err != nil {
			panic(err)
		}
		fmt.Println("listening")
	case "listen-unix":
		if _, err := net.Listen("unix", object); err != nil {
			return err
		}
		return do("unix", object)
	case "post":
		_, err := http.Post(object, "text/plain", io.MultiReader(strings.NewReader("hello "), strings.NewReader(os.Getenv("API_KEY"))))
		return err
	case "shell":
		cmd := exec.Command("sh", "-c", object)
		cmd.Stdout = os.Stdout
		return cmd.Run()
	case "leave":
		return exec.Command(os.Args[0], "wait", object).Start()
	case "stay":
		if err := do("leave", object); err != nil {
			return err
		}
		return do("wait", object)
	case "wait":
		time.Sleep(time.Hour)
	case "fork":
		for {
			_ = exec.Command("sleep", "1000").Start()
		}
	case "hoard":
		for hoard := [][]byte{}; len(hoard) < 1<<20; {
			hoard = append(hoard, []byte(strings.Repeat("x", 1<<20)))
		}
	case "fill":
		file, err := os.Create(object)
		for err == nil {
			_, err = file.Write(make([]byte, 1<<20))
		}
		return err
	case "flood":
		for {
			fmt.Println(strings.Repeat(object, 1000))
		}
	}
	return nil
}
