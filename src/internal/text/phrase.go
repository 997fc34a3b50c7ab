package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Count returns "1 server" or "2 servers".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Some lists the first few names and counts the rest: "a, b and 3 more".
func Some(names []string, few int) string { return SomeAs(Name, names, few) }

// SomeAs is Some with another way to show a name.
func SomeAs(show func(name string) string, names []string, few int) string {
	var shown []string
	for _, name := range names[:min(few, len(names))] {
		shown = append(shown, show(name))
	}
	list := strings.Join(shown, ", ")
	if rest := len(names) - len(shown); rest > 0 {
		return fmt.Sprintf("%s and %d more", list, rest)
	}
	return list
}

// DidYouMean returns ` (did you mean "x"?)` for the candidate that word most
// resembles, or nothing when none is close.
func DidYouMean(word string, candidates []string) string {
	// At this cost, two swapped letters are no worse than one wrong one.
	params := levenshtein.NewParams().SubCost(2).BonusThreshold(0.5)
	best, bestScore := "", 0.7
	for _, candidate := range candidates {
		score := levenshtein.Match(strings.ToLower(Name(word)), strings.ToLower(Name(candidate)), params)
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	if best == "" {
		return ""
	}
	return " (did you mean " + Quote(best) + "?)"
}

// Resembles reports whether word is right but for its case, its punctuation and
// at most this many typing mistakes. Two swapped letters are one mistake.
func Resembles(word, right string, mistakes int) bool {
	a, b := []rune(Letters(word)), []rune(Letters(right))
	if len(a) > len(b)+mistakes || len(b) > len(a)+mistakes {
		return false
	}
	distance := levenshtein.Distance(string(a), string(b), nil)
	slices.Sort(a)
	slices.Sort(b)
	return distance <= mistakes || distance <= 2*mistakes && slices.Equal(a, b)
}

// Letters returns a word's letters and digits, in lower case.
func Letters(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, word)
}

// Capitalise makes a clause fit to start a sentence.
func Capitalise(clause string) string {
	_, size := utf8.DecodeRuneInString(clause)
	return strings.ToUpper(clause[:size]) + clause[size:]
}
