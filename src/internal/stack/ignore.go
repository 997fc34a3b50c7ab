package stack

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// ignoreFile is one .gitignore, chained to those above it.
type ignoreFile struct {
	folder string
	rules  []ignoreRule
	parent *ignoreFile
}

// ignoreRule wraps the library's pattern, which is slow and also matches
// everything below a match. The walk has judged each parent already, so a rule
// is asked only about paths whose last part it could name.
type ignoreRule struct {
	pattern  gitignore.Pattern
	suffix   string // the plain text that ends the pattern
	anchored bool
	depth    int // of an anchored pattern; 0 when ** makes it vary
}

func parseIgnores(content, folder string, parent *ignoreFile) *ignoreFile {
	file := &ignoreFile{folder: folder, parent: parent}
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimSuffix(strings.TrimPrefix(strings.TrimRight(line, " "), "!"), "/")
		if glob == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{
			pattern:  gitignore.ParsePattern(line, nil),
			suffix:   glob[strings.LastIndexAny(glob, `/*?]\`)+1:],
			anchored: strings.Contains(glob, "/"),
		}
		if rule.anchored && !strings.Contains(glob, "**") {
			rule.depth = strings.Count(strings.TrimPrefix(glob, "/"), "/") + 1
		}
		file.rules = append(file.rules, rule)
	}
	return file
}

// excludes lets the last rule of the nearest file win, as git does.
func (f *ignoreFile) excludes(path string, isFolder bool) bool {
	for ; f != nil; f = f.parent {
		parts := strings.Split(path[len(f.folder):], "/")
		for _, rule := range slices.Backward(f.rules) {
			if !strings.HasSuffix(path, rule.suffix) || rule.depth != 0 && rule.depth != len(parts) {
				continue
			}
			subject := parts
			if !rule.anchored {
				subject = parts[len(parts)-1:]
			}
			if result := rule.pattern.Match(subject, isFolder); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}
