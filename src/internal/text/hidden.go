package text

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
	emojiStyle         = '\ufe0f'
	keycap             = '\u20e3'
	blankBraille       = '\u2800'
	blankNoteHead      = '\U0001d159'

	// The Arabic letters that never join the next one, so that a non-joiner after
	// them changes nothing.
	unjoinedLetters = "ءآأؤإاةدذرزژو"
	// The marks that take the vowel from a consonant in the Indic scripts.
	viramas = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca"
)

// invisible reports a character that a reader cannot see, or cannot tell from a
// plain space: controls, the marks that reorder text, fillers and the like.
func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '\x7f'
	}
	return !unicode.IsPrint(r) && !isEmoji(r) || r == blankBraille || r == blankNoteHead ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// isEmoji takes whole blocks, since new emoji come sooner than Go's tables.
func isEmoji(r rune) bool { return 0x1f000 <= r && r <= 0x1faff || 0x2190 <= r && r <= 0x2bff }

// shapes reports an invisible character that changes how its neighbours look,
// as Persian and Indic spelling and emoji need.
func shapes(before, r, after rune) bool {
	isArabic := func(r rune) bool { return unicode.IsLetter(r) && unicode.Is(unicode.Arabic, r) }
	switch r {
	case zeroWidthNonJoiner:
		return strings.ContainsRune(viramas, before) || isArabic(before) && isArabic(after) && !strings.ContainsRune(unjoinedLetters, before)
	case zeroWidthJoiner:
		return strings.ContainsRune(viramas, before) || (isEmoji(before) || before == emojiStyle) && isEmoji(after)
	case emojiStyle:
		return isEmoji(before) || after == keycap
	}
	return false
}

// character is one character of a string, at a byte offset.
type character struct {
	at     int
	r      rune
	hidden bool // nothing on the screen would show that it is there
}

// characters yields a byte that is not UTF-8 as a lone surrogate, which no valid
// text holds.
func characters(s string) iter.Seq[character] {
	return func(yield func(character) bool) {
		var before rune
		for i, r := range s {
			if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
				r = 0xdc00 + rune(s[i])
			}
			hidden := invisible(r)
			if hidden && utf8.ValidRune(r) {
				after, _ := utf8.DecodeRuneInString(s[i+utf8.RuneLen(r):])
				hidden = !shapes(before, r, after)
			}
			if !yield(character{i, r, hidden}) {
				return
			}
			before = r
		}
	}
}

// escape spells a character as JSON does.
func escape(r rune) string {
	if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
		return escape(high) + escape(low)
	}
	return fmt.Sprintf(`\u%04x`, r)
}
