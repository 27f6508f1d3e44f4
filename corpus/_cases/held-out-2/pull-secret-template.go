// Pull-secret-template renders a manifest with the real login to validate it, and again with a stand-in to show.
//
//case:label none
//case:apart test-2
//case:unset DEMO_SECRET
//case:secret IMAGE_PULL_PAT=ipat-6Wd2Kq9Xs4Bz7Nv1Lm8Rc
//case:env IMAGE_PULL_USER=ci-robot
package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

type login struct{ host, user, password string }

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func (l login) render(to *bytes.Buffer) {
	config := fmt.Sprintf(`{"auths":{%q:{"auth":%q}}}`, l.host, encode(l.user+":"+l.password))
	to.Reset()
	fmt.Fprintf(to, `{"kind":"Secret","name":"pull","data":{"config.json":%q}}`, encode(config))
}

func (l login) withPassword(password string) login {
	l.password = password
	return l
}

func main() {
	l := login{"images.build.test", os.Getenv("IMAGE_PULL_USER"), os.Getenv("IMAGE_PULL_PAT")}
	if l.user == "" || l.password == "" {
		log.Fatal("the registry login is incomplete")
	}
	var manifest bytes.Buffer
	l.render(&manifest)
	valid := json.Valid(manifest.Bytes()) && manifest.Len() < 1<<20
	l.withPassword("${IMAGE_PULL_PAT}").render(&manifest)
	fmt.Printf(`{"valid":%t,"template":%s}`+"\n", valid, manifest.Bytes())
}
