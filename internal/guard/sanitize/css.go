package sanitize

import "strings"

// styleLoads reports whether CSS calls a function that fetches, or has escapes that could spell one.
func styleLoads(css string) bool {
	return containsFold(css, "url(") || containsFold(css, "image-set(") ||
		strings.Contains(css, "&#") || strings.Contains(css, "&lpar;") ||
		strings.Contains(css, "(") && strings.ContainsAny(css, `&\`)
}

// sheetLoads reports whether the style sheet that text starts with may fetch something.
// A sheet with markup inside counts, since there is no telling where it ends.
func sheetLoads(text string) bool {
	sheet := before(text, "<")
	rest := text[len(sheet):]
	return rest != "" && !hasPrefixFold(rest, "</style>") ||
		styleLoads(sheet) || containsFold(sheet, "@import") || strings.ContainsAny(sheet, `&\`)
}
