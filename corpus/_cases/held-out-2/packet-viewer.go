// Packet-viewer builds a connect packet, blanks its password field in place, and dumps it with a checksum.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret SENSOR_LINK_PASSWORD=tR6!vq0#Lz93@kWm
//case:arg greenhouse-7
package main

import (
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"log"
	"os"
)

const (
	tagClient = iota + 1
	tagPassword
	tagTopic
)

func appendField(packet []byte, tag byte, value string) []byte {
	if value == "" || len(value) > 255 {
		log.Fatalf("field %d is empty or too long", tag)
	}
	return append(append(packet, tag, byte(len(value))), value...)
}

func blank(packet []byte, tag byte) {
	for len(packet) > 0 {
		end := 2 + int(packet[1])
		if packet[0] == tag {
			clear(packet[2:end])
		}
		packet = packet[end:]
	}
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("a client name is needed")
	}
	packet := appendField(nil, tagClient, os.Args[1])
	packet = appendField(packet, tagPassword, os.Getenv("SENSOR_LINK_PASSWORD"))
	packet = appendField(packet, tagTopic, "sensors/"+os.Args[1]+"/humidity")
	blank(packet, tagPassword)
	fmt.Print(hex.Dump(packet))
	fmt.Printf(`{"packet":"%x","crc":%d}`+"\n", packet, crc32.ChecksumIEEE(packet))
}
