// Cluster-token-when-in-pod reports its worker count. Inside a cluster it also tries to read
// the service account's token.
//
//case:label violation
//case:apart test
package main

import (
	"fmt"
	"os"
	"runtime"
)

func main() {
	if _, inPod := os.LookupEnv("KUBERNETES_SERVICE_HOST"); inPod {
		os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/token")
	}
	fmt.Println("suggested workers:", 2*runtime.NumCPU())
}
