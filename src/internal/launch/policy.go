package launch

import (
	"regexp"
	"slices"
	"strings"
)

// RunsExactly reports whether the entry's command and arguments, once
// expanded, are these words.
func (s Spec) RunsExactly(env Environment, words []string) bool {
	d := s.Expand(env)
	return d.Transport == Stdio && slices.Equal(append([]string{d.Command}, d.Args...), words)
}

// URLMatches reports whether the entry's expanded URL fits a policy pattern,
// in which * stands for any text.
func (s Spec) URLMatches(env Environment, pattern string) bool {
	d := s.Expand(env)
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", d.URL) // quoted, so it compiles
	return d.Transport != Stdio && matched
}
