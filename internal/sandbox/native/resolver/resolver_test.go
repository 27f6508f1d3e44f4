package resolver

import (
	"net"
	"net/netip"
	"strconv"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// ask sends a packet that is no query and then a query, and returns the first reply.
func ask(t *testing.T, names *Names, name string, kind dnsmessage.Type) (reply dnsmessage.Message) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(err)
	defer server.Close()
	client, err := net.Dial("udp", server.LocalAddr().String())
	must(err)
	defer client.Close()
	query := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: 7},
		Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(name + "."), Type: kind, Class: dnsmessage.ClassINET}},
	}
	packed, err := query.Pack()
	must(err)
	buffer := make([]byte, 512)
	for _, packet := range [][]byte{[]byte("junk"), packed} {
		_, err := client.Write(packet)
		must(err)
		must(names.AnswerOne(server, buffer, func(asked string) bool { return asked != "Unknown.test" }))
	}
	size, err := client.Read(buffer)
	must(err)
	must(reply.Unpack(buffer[:size]))
	if reply.ID != query.ID {
		t.Errorf("the reply is %+v", reply)
	}
	return reply
}

func TestEachNameHasALoopbackAddressOfItsOwn(t *testing.T) {
	var names Names
	address := func(name string) netip.Addr {
		return netip.AddrFrom4(ask(t, &names, name, dnsmessage.TypeA).Answers[0].Body.(*dnsmessage.AResource).A)
	}
	a, b, again := address("A.test"), address("b.test"), address("a.TEST")
	if a != again || a == b || !a.IsLoopback() || a == Localhost {
		t.Errorf("a.test is at %s and at %s, and b.test at %s", a, again, b)
	}
	for at, want := range map[netip.Addr]string{a: "a.test", netip.AddrFrom16(b.As16()): "b.test", Localhost: "127.0.0.1"} {
		if got := names.HostAt(at); got != want {
			t.Errorf("the host at %s is %s, want %s", at, got, want)
		}
	}
}

func TestOnlyAKnownNameGetsAnAddressAndOnlyInIPv4(t *testing.T) {
	var names Names
	if reply := ask(t, &names, "Unknown.test", dnsmessage.TypeA); reply.RCode != dnsmessage.RCodeNameError || len(reply.Answers) > 0 {
		t.Errorf("an unknown name gave %+v", reply)
	}
	if reply := ask(t, &names, "a.test", dnsmessage.TypeAAAA); reply.RCode != dnsmessage.RCodeSuccess || len(reply.Answers) > 0 {
		t.Errorf("a query for IPv6 gave %+v", reply)
	}
}

func TestTheOldestNameGivesUpItsAddress(t *testing.T) {
	var names Names
	first := names.addressOf("first.test")
	for i := range mostNames - 1 {
		names.addressOf(strconv.Itoa(i))
	}
	if got := names.addressOf("last.test"); got != first || names.HostAt(first) != "last.test" || len(names.addresses) != mostNames {
		t.Errorf("the last name is at %s and the first was at %s, with %d names kept", got, first, len(names.addresses))
	}
}
