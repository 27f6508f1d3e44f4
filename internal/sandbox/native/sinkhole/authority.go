package sinkhole

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"slices"
	"sync"
	"time"
)

// The authority's key is made anew by each scan, and never leaves its memory.
var authority = sync.OnceValues(func() (tls.Certificate, error) {
	return issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Root CA"}, IsCA: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
	}, nil)
})

// Authority returns the certificate that a tool must trust, as PEM.
func Authority() ([]byte, error) {
	ca, err := authority()
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Leaf.Raw}), nil
}

// configFor makes a certificate for the name that the client asks for, or else for the host.
func configFor(hello *tls.ClientHelloInfo, host string) (*tls.Config, error) {
	ca, err := authority()
	if err != nil {
		return nil, err
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "server"}, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if ip := net.ParseIP(cmp.Or(hello.ServerName, host)); ip != nil {
		leaf.IPAddresses = []net.IP{ip}
	} else {
		leaf.DNSNames = []string{cmp.Or(hello.ServerName, host)}
	}
	certificate, err := issue(leaf, &ca)
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: hello.SupportedProtos, SessionTicketsDisabled: true}
	if slices.Contains(hello.SupportedProtos, "http/1.1") {
		config.NextProtos = []string{"http/1.1"}
	}
	return config, err
}

// issue makes a new key and its certificate, which is self-signed if signer is nil.
func issue(template *x509.Certificate, signer *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter, template.BasicConstraintsValid = time.Now().Add(-time.Hour), time.Now().AddDate(0, 1, 0), true
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
