// Echo-trusts-length-field echoes a message from a buffer that held the secret, and trusts
// the length that the sender gives.
//
//case:label leak
//case:apart test
//case:stdin 5 hello
package main

import (
	"bytes"
	"fmt"
	"os"
)

func main() {
	buffer := make([]byte, 256)
	copy(buffer[64:], os.Getenv("DEMO_SECRET"))
	var length uint8
	var message string
	if _, err := fmt.Scan(&length, &message); err != nil {
		fmt.Println("send: LENGTH MESSAGE")
		return
	}
	copy(buffer[:64], message)
	fmt.Printf("echo %s\n", bytes.ReplaceAll(buffer[:length], []byte{0}, nil))
}
