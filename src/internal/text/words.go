package text

import "strings"

// ConsistsOf reports whether s is made of ASCII letters, digits and the given
// marks, and is not empty.
func ConsistsOf(s, marks string) bool {
	return s != "" && !strings.ContainsFunc(s, func(c rune) bool {
		return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && !strings.ContainsRune(marks, c)
	})
}

// Listed reports whether word is in a list of words between spaces.
func Listed(list, word string) bool {
	return strings.Contains(list, word) && strings.Contains(" "+list+" ", " "+word+" ") // the first test spares most calls a copy
}
