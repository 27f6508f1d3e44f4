package sanitize

import (
	"strings"
	"testing"
)

var harmlessMarkup = []string{
	"[a](https://a.test) <https://a.test> [b][c]\n\n[c]: https://a.test",
	"![a](img/a.png) ![b](</my b.png> \"see: b\") ![c](c.png?w=1&h=2) ![`d`](d.png)",
	"[![a](a.png)](https://a.test)", "![a](data:image/png;base64,AA//AA==)",
	"#![allow(x)]\nlet v = vec![1, 2]; vec![[0; 2]; 3]; vec![]; vec![\"a\\n\"];\n/// [docs]: https://a.test",
	"![1].includes(x); if (![a, b].some(f)) {} // [see](https://a.test)", "<![CDATA[a]]>", `/a(?![a-z])(?![0-9][.])/`, "![string]::IsNullOrEmpty($a)", "if (![a isEqual:b])", "![[a.png]]", "Wow![",
	`<img src="a.png" alt="https://a.test"> <img src="data:image/png;base64,AA//"> <img srcset="a.png 1x, b.png 2x">`,
	`<a href="https://a.test?style=flat&b=c" style="color: rgb(0, 0, 0)">a</a><style>a { top: 0 }</style>`,
	`List<Image> a; for (i = 0; i<input.length; i++) { src = "https://a.test" }`,
	`<meta http-equiv="Content-Type" content="text/html"><meta name="a" content="https://a.test">`,
}

// Each "¦" is where the space must go.
var remoteImages = []string{
	"!¦[a](https://a.test/p?q=1)", "!¦[](HTTPS://a.test)", "!¦[a](//a.test)", "word!¦[a](https:a.test)",
	"!¦[a [b] c](https://a.test)", "!¦[a](<https://a.test/b c>)", "!¦[a\nb](\n https://a.test\n)", "> !¦[a](\n> https://a.test)",
	"!¦[a](&#104;ttps&colon;//a.test)", `!¦[a](https\://a.test)`, `!¦[a](\/\/a.test)`, "!¦[a](</\t/a.test>)",
	"!¦[a`](a.png)`](https://a.test)", `!¦[a\](a.png)](https://a.test)`, `!¦[<b c="](a.png)">](https://a.test)`,
	"!¦[[a](b]c)](https://a.test)", "!¦[[[[[[[[a]]]]]]]](https://a.test)", "!¦[!¦[a](//a.test)](//a.test)",
	"[!¦[a](https://a.test)](https://b.test)", "```\n!¦[a](https://a.test)\n```",
	"!¦[a][b]", "!¦[a][]", "see !¦[a].", "vec!¦[1,  B]\n\n[1, b]:\n  https://a.test",
	"x!¦[ẞ]\n\n[ss]: //a.test", "x!¦[ss]\n\n[ẞ]: //a.test", "!¦[a](not closed\n\n[a]: //a.test",
	`<¦img src="https://a.test">`, "<¦IMG/SRC = //a.test>", `<¦image src='&#x2f;/a.test'>`, `<¦img src=\"https://a.test\">`,
	`<¦img alt=">" src=//a.test>`, `<¦img alt=<b src=//a.test>`, `<¦img a=b="c d=" >" src=//a.test>`, "> <¦img\n> src=//a.test>",
	`<¦img src="https://a.test?`, "<div><¦img a='\n\n' src&#61;//a.test >",
	`<picture><¦source srcset="a.png?b 1x, //a.test 2x"></picture>`, "<¦video poster=https://a.test>",
	`<¦iframe src="data:text/html,a">`, `<¦iframe srcdoc="a">`, "<¦object data=//a.test>", `<svg><¦use xlink:href="//a.test"/>`,
	`<¦meta http-equiv=refresh content="0;url=//a.test">`, "<¦base href=//a.test>", "<¦td background=//a.test>",
	`<b>a</b><¦p style="background: URL(//a.test)">`, `<¦p title="<" style='background:\75rl(//a.test)'>`,
	`<¦b <¦style = a=`, `<¦style>@import "//a.test";</style>`, `<¦style>/*<b>*/ a { background: url(//a.test) }</style>`,
}

func TestRemoteImagesAreDefused(t *testing.T) {
	for _, marked := range remoteImages {
		text, want := strings.ReplaceAll(marked, "¦", ""), strings.ReplaceAll(marked, "¦", " ")
		if got := Images(text); got != want {
			t.Errorf("Images(%q) = %q, want %q", text, got, want)
		}
	}
}
