package testing_test

import (
	"cmp"
	"go/ast"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link       = regexp.MustCompile(`\]\(([^)\s:]+)\)`)
	code       = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlugs = regexp.MustCompile(`[^\w -]`)
	pageName   = regexp.MustCompile(`docs/[\w/]+\.md`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func hasHeading(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(page, -1), func(match []string) bool {
		return anchor == strings.ReplaceAll(notInSlugs.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
	})
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsLinked(t *testing.T) {
	top, _ := fs.Glob(repository, "docs/*.md")
	reference, _ := fs.Glob(repository, "docs/reference/*.md")
	pages, linked := slices.Concat(top, reference), map[string]bool{}
	for _, page := range append(pages, "README.md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := path.Join(path.Dir(page), cmp.Or(file, path.Base(page)))
			linked[target] = linked[target] || target != page
			if _, err := fs.Stat(repository, target); err != nil || anchor != "" && !hasHeading(read(t, target), anchor) {
				t.Errorf("%s links to %s, which is not there", page, match[1])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] {
			t.Errorf("no page links to %s", page)
		}
	}
}

func TestCommentsNamePagesThatExist(t *testing.T) {
	eachFile(t, func(name string, _ *token.FileSet, file *ast.File) {
		for _, comment := range file.Comments {
			for _, page := range pageName.FindAllString(comment.Text(), -1) {
				if _, err := fs.Stat(repository, page); err != nil {
					t.Errorf("%s names %s, which is not there", name, page)
				}
			}
		}
	})
}

func TestTheArchitectureHasEachPackageInItsLayer(t *testing.T) {
	_, table, _ := strings.Cut(read(t, "docs/architecture.md"), "| folder | job | packages below it |\n")
	rows := strings.Split(table, "\n")[1:]
	eachFile(t, func(name string, _ *token.FileSet, file *ast.File) {
		folder := path.Dir(name)
		if folder == "." || layerOf(folder) < 0 {
			return
		}
		row, isBelow := rows[layerOf(folder)], folder != topFolder(folder) && strings.HasPrefix(folder, "internal/")
		if !strings.Contains(row, "`"+topFolder(folder)+"`") || isBelow && file.Name.Name != "main" && !strings.Contains(row, "`"+path.Base(folder)+"`") {
			t.Errorf("%s is not in its row: %s", folder, row)
		}
	})
}
