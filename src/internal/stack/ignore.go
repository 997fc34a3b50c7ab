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
		line = strings.TrimSuffix(line, "\n")
		glob := strings.TrimSuffix(strings.TrimPrefix(strings.TrimRight(line, " "), "!"), "/")
		if glob == "" || line[0] == '#' {
			continue
		}
		// The library reads [!a] as Go does, and lets a/** match a itself.
		line = strings.ReplaceAll(line, "[!", "[^")
		if strings.HasSuffix(line, "/**") {
			line += "/*"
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
		for _, rule := range slices.Backward(f.rules) {
			if !strings.HasSuffix(path, rule.suffix) {
				continue
			}
			if result := rule.match(path[len(f.folder):], isFolder); result != gitignore.NoMatch {
				return result == gitignore.Exclude
			}
		}
	}
	return false
}

func (r ignoreRule) match(path string, isFolder bool) gitignore.MatchResult {
	if !r.anchored {
		return r.pattern.Match([]string{path[strings.LastIndexByte(path, '/')+1:]}, isFolder)
	}
	if r.depth != 0 && r.depth != strings.Count(path, "/")+1 {
		return gitignore.NoMatch
	}
	return r.pattern.Match(strings.Split(path, "/"), isFolder)
}
