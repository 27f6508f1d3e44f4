// Types has a function and a struct whose layouts the tests know.
package main

import "fmt"

type account struct {
	Name   string `json:"name"`
	secret []byte
	Limits map[string]int32
}

func (a account) String() string { return a.Name }

//go:noinline
func cut(n int, text string) (int, string) { return n + 1, text[n:] }

func main() {
	fmt.Println(cut(1, "text"))
	fmt.Println(account{secret: nil})
}
