package scan

import (
	"strings"

	"github.com/tidwall/match"
)

// Alphabets for Spelt.
const (
	LowerCase = "abcdefghijklmnopqrstuvwxyz"
	Letters   = LowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	Digits    = "0123456789"
)

// Spelt reports whether name is a word of the alphabet.
func Spelt(name, alphabet string) bool { return name != "" && strings.Trim(name, alphabet) == "" }

// Dashed puts a dash for each of the characters in name.
func Dashed(name, characters string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(characters, c) {
			return '-'
		}
		return c
	}, name)
}

// Wildcard reports whether text fits a pattern in which * stands for any text,
// slashes included, and ? for one character.
func Wildcard(pattern, text string) bool {
	matched, _ := match.MatchLimit(text, pattern, maxBacktracking)
	return matched
}

// maxBacktracking keeps a pattern of many stars from taking exponential time.
const maxBacktracking = 1000
