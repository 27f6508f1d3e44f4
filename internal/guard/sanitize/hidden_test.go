package sanitize

import (
	"strings"
	"testing"
)

func tags(text string) string {
	return strings.Map(func(r rune) rune { return 0xe0000 + r }, text)
}

var honestText = []string{
	"", "plain\ttext\r\nand\nlines", "挨拶を返します。", "Здравствуйте", "cafe\u0301\u00a0\u202f\ufffd",
	"👩\u200d🏫 شمارش", "نویسه\u200cهای متن را می\u200cشمارد.\u200f", "PDF\u200cها",
	"👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿", "🏳\ufe0f\u200d⚧\ufe0f", "🏴\u200d☠\ufe0f", "🙂\u200d↔\ufe0f", "☺\ufe0e ©\ufe0f", "1\ufe0f\u20e3 #\ufe0f\u20e3",
	"🏴" + tags("gbeng\x7f") + "🏴" + tags("gbsct\x7f") + "🏴" + tags("gbwls\x7f"),
	"क्\u200dष क्\u200cष", "അവന്\u200d ", "ශ්\u200dරී", "ภาษา\u200bไทย", "ភាសា\u200bខ្មែរ",
	"שלום \u2066Go \u2067טוב\u2069\u2069\u200e!", "\u202bمرحبا\u202c \u061c1", "מחיר \u200f\u200e-5",
	"葛\U000e0100城", "∩\ufe00", "ᠠ\u180bᠷ\u180eᠠ", "\u0600١٢ \u06dd٣", "ל\u05b7\u034f\u05b4ם", "𓀀\U00013430𓀁",
	"\ue000\U000f0000", "\U0001faef\ufe0f\u200d\U0001faff",
}

var hiddenText = map[string]string{
	"a\x00\a\b\x7f\u0080b":                               "ab",
	"a\rb\vc\fd\u0085e":                                  "a\nb\nc\nd\ne",
	"\x1b[1;31mred\x1b[0m \u009b2Jx \x9b?25ly":           "red x y",
	"\x1b]8;;https://a.test\x1b\\link\x1b]8;;\a":         "link",
	"a\x1bPq#0\x1b\\b\u009d0;title\u009cc\x1b(Bd\x1bce":  "abcde",
	"a\x1b]0;open\nnext\a":                               "a0;open\nnext",
	"a\x1b[12":                                           "a12",
	"a\x1b":                                              "a",
	"\x1b\x1b[0m[31m":                                    "[31m",
	"\xe2\x00\x80\x00\xae":                               "\ufffd\ufffd",
	"a" + tags("note") + "b":                             "ab",
	"🏴" + tags("note\x7f"):                               "🏴",
	"🏴" + tags("gbeng\x7fnote"):                          "🏴" + tags("gbeng\x7f"),
	"\ufeffa\u200b\u200c\u200d\u2060\u00ad\u3164\u115fb": "ab",
	"a\ufe0f 1\ufe0f b\U000e0100":                        "a 1 b",
	"😀\ufe0f\ufe0f\ufe01\U000e0150":                      "😀\ufe0f",
	"葛\U000e0100\U000e0101城\U000e0161":                   "葛\U000e0100城",
	"ب\u200c\u200d\u200c\u200d ":                         "ب\u200c ",
	"a\u200f \u2067b\u2069":                              "a b",
	"\x1b]א\aa\u200f":                                    "a",
	"א \u202eabc\u202c":                                  "א abc",
	"א \u2067a\nb\u2069 \n\u2066c\u2069":                 "א a\nb \n\u2066c\u2069",
	"א" + strings.Repeat("\u200e\u200f", 9):              "א\u200e\u200f",
	"א" + strings.Repeat("\u2066\u2069", 9):              "א",
	"א" + strings.Repeat("\u2066a", 9) + strings.Repeat("b\u2069", 9): "אaaaaaaaaabbbbbbbbb",
}

func TestHiddenIsRemoved(t *testing.T) {
	for text, want := range hiddenText {
		if got := Hidden(text); got != want {
			t.Errorf("Hidden(%+q) = %+q, want %+q", text, got, want)
		}
	}
}
