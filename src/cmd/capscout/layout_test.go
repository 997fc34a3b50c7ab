package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestImportsPointDownTheDocumentedOrder(t *testing.T) {
	page, err := os.ReadFile("../../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` ").FindAllSubmatch(page, -1) {
		order = append(order, string(row[1]))
	}
	rank := func(path string) int {
		_, inside, _ := strings.Cut(filepath.ToSlash(path), "/internal/")
		name, _, _ := strings.Cut(strings.TrimSuffix(inside, `"`), "/")
		return slices.Index(order, name)
	}
	err = filepath.WalkDir("../../internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if rank(path) < 0 {
			t.Errorf("%s is in a package that docs/architecture.md does not list", path)
		}
		for _, imported := range file.Imports {
			if name := imported.Path.Value; strings.HasPrefix(name, `"capscout/src/internal/`) && rank(name) < rank(path) {
				t.Errorf("%s imports %s, which is above it", path, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
