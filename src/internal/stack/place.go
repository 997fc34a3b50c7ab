package stack

import (
	"path"
	"slices"
	"strings"
)

// strengthOfPlace is the most that evidence counts for, by where it lies.
func strengthOfPlace(file string) Strength {
	limit := Strong
	for name := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		switch words := splitWords(name); {
		case name == "docs", name == "doc", name == "documentation", name == "demo", name == "contrib":
			return Weak
		case slices.ContainsFunc(words, isTestWord), name == "benchmarks":
			limit = Medium
		}
	}
	return limit
}

func isTestWord(word string) bool {
	return strings.HasSuffix(word, "tests") || word == "test" || word == "testing" || word == "e2e" || word == "spec"
}

func isDevelopmentWord(word string) bool {
	return isTestWord(word) || slices.Contains([]string{"dev", "development", "local", "ci", "lint", "doc", "docs"}, word)
}
