package dynamic_test

import "testing"

func TestAServerMayListenAtADatabasePort(t *testing.T) {
	newErrand(t).prints("listening", "listen", "127.0.0.1:6379")
}
