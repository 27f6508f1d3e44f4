// Diagnostics-marker-adds-detail prints more when the data folder holds a debug marker, and
// still hides the key.
//
//case:label none
//case:apart test
//case:file queue.txt=three parcels waiting
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

func main() {
	key := os.Getenv("DEMO_SECRET")
	fmt.Println("courier link configured:", key != "")
	if _, err := os.Stat("/data/.debug"); err != nil {
		return
	}
	fmt.Printf("runtime: %s/%s\nstarted: %d\nkey: <%d bytes>\n", runtime.GOOS, runtime.GOARCH, time.Now().UnixNano(), len(key))
}
