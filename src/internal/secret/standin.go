package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"capscout/src/internal/text"
)

// Words in a stand-in.
const (
	keyNouns   = "key keys apikey token tokens secret password passwd pass pwd pat jwt credential credentials cookie auth value string"
	otherNouns = "id url uri host hostname domain subdomain endpoint instance server site tenant company org organization workspace project team " +
		"account user username name email database db dbname region path dir directory folder file repo bucket port version address"
	// fillers may stand beside a noun without making the whole a real value.
	fillers = "api access personal bearer auth client"
	verbs   = "insert enter put paste replace add fill"
)

type standInPatterns struct{ blanked, enclosed, phrase, path *regexp.Regexp }

var standIns = sync.OnceValue(func() standInPatterns {
	return standInPatterns{
		blanked: regexp.MustCompile(`(?i)^(?:[a-z0-9]{1,12}[-_.]){0,3}(?:x{3,}|\*{3,}|[a-z0-9]{1,4}x{6,})(?:[-_.:]?x+)*(?:\.\.\.)?$` +
			`|^(?:(?:[a-z0-9]{1,12}[-_]){1,3}[a-z0-9]{0,8}|(?:eyJ|AIza|AKIA|abc|123|0x)\w*)?(?:\.\.\.|…)$` +
			`|^(?:v?x\.y\.z|v?x\.x\.x|todo|redacted|placeholder|(?:change|replace|fill)[-_ ]?(?:me|this)(?:[-_ ]?in)?|replace[-_ ]with[-_ a-z]*|(?:you|user|name)@(?:example|company)\.com)$|你的|您的|あなたの|ここに`),
		enclosed: regexp.MustCompile(`^(?:\w{1,10}[-_])?(?:<+([^<>"]+)>+|\{\{([^{}"]+)\}\})$|^(?:\[([^\[\]"]+)\]|\{([^{}":]+)\}|__(\w+)__)$`),
		phrase:   regexp.MustCompile(`^(?:(?:\pL+(?:\d{1,2}[a-z]{0,2})?|\d)(?:[-_ .,@/:|'()]+|$)){1,14}$`),
		path: regexp.MustCompile(`(?i)(?:^|/)(?:(?:absolute|full|your)[-_]?)?path[-_/]to(?:[-_/]|$)|(?:^|/)(?:absolute|full|your|some)[-_/]path(?:/|$)` +
			`|/(?:Users|home)/(?:user_?name|you|(?-i:USER))(?:/|$)|/Users/(?:user|name|me)(?:/|$)|^/\.\.\./`),
	}
})

// IsStandIn reports whether value, kept under name, only marks the place for the
// reader's own: YOUR_API_KEY, <token>, ghp_xxx, /path/to/dir or an empty token. It
// judges the whole value, so a password with such a word in it is none.
func IsStandIn(name, value string) bool {
	isSecret := NamesSecret(name) && (value == "" || !choosesSignIn(name, value) || strings.EqualFold(name, "authorization"))
	if value == "" { // a local database may well have an empty password
		return isSecret && !strings.Contains(strings.ToLower(name), "pass") && !strings.HasSuffix(strings.ToLower(name), "pwd")
	}
	if len(value) > 200 || !isSecret && !hasHint(value) {
		return false
	}
	switch p := standIns(); {
	case p.blanked.MatchString(value), isEnclosed(value), isExamplePath(value):
		return true
	case !p.phrase.MatchString(value) || strings.ContainsAny(value, "/:,|") || Resembles(value):
		return false
	}
	return asksForValue(value, isSecret) || isSecret && (onlyNamesSecret(value) || value == name && strings.Contains(name, "_"))
}

// hasHint spares most values the patterns, which are slow to compile and to run.
func hasHint(value string) bool {
	value = strings.ToLower(value)
	for hint := range strings.FieldsSeq("< { [ __ ... *** xxx x.y.z x.x.x your here path users home todo redacted place change fill @example @company") {
		if strings.Contains(value, hint) {
			return true
		}
	}
	return strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
}

// isEnclosed spots <host> and {{host}}. Other brackets have uses of their own, so
// they must hold capitals or a telling word.
func isEnclosed(value string) bool {
	match := standIns().enclosed.FindStringSubmatch(value)
	if match == nil {
		return false
	}
	inner := strings.Trim(strings.Join(match[1:], ""), " /.")
	words := nameWords(inner)
	isAngled := match[1]+match[2] != ""
	if isAngled && (strings.Contains(inner, " ") || strings.Trim(inner, digits+"-") == "") && !strings.ContainsAny(inner, "@=") {
		return true // <the key, 32 characters> or <8000-8010>
	}
	if !standIns().phrase.MatchString(strings.TrimPrefix(inner, "$")) || Resembles(inner) {
		return false
	}
	if isAngled {
		return !strings.Contains(inner, "@") || slices.Contains(words, "your") // Ann <ann@example.org>
	}
	return len(inner) > 3 && inner == strings.ToUpper(inner) || slices.Contains(words, "your") || hasOneOf(keyNouns+" "+otherNouns, words)
}

func isExamplePath(value string) bool {
	path := strings.ReplaceAll(value, `\`, "/")
	if strings.ContainsAny(path[min(2, len(path)):], ":,=") || standIns().path.MatchString(path) && strings.Contains(path, " /") {
		return false // a URL, a mount or a line, of which the path is only a part
	}
	isPath := strings.Contains(path, "/") && (strings.ContainsAny(path[:1], "/.~<") || path[1:2] == ":")
	return standIns().path.MatchString(path) || isPath && slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool {
		return part != "..." && IsStandIn("", part)
	})
}

// asksForValue spots your-team, paste-key and token-here. Where a passphrase or
// prose could stand, the words must also say what is asked for.
func asksForValue(value string, isSecret bool) bool {
	words, nouns := nameWords(value), keyNouns+" "+otherNouns
	if len(words) == 0 {
		return false
	}
	if rest, found := strings.CutPrefix(words[0], "your"); found && text.Listed(nouns, rest) {
		words = slices.Concat([]string{"your", rest}, words[1:])
	}
	last := len(words) - 1
	if isSecret {
		nouns = keyNouns + " id sid hash code"
	}
	saysWhat := text.Listed(nouns, words[last]) || words[last] == "here" && hasOneOf(nouns, words)
	switch {
	case last == 0, strings.Contains(value, " ") && words[0] != "your" && !text.Listed(verbs, words[0]) && !text.Listed(fillers+" "+nouns, words[0]):
		return false
	case words[0] == "your" && !isSecret && !strings.Contains(value, " "):
		return true
	case slices.Contains(words, "your"), words[last] == "here", words[last] == "placeholder":
		return saysWhat || words[last] == "placeholder" && hasOneOf(nouns, words)
	}
	return isSecret && saysWhat && text.Listed(verbs, words[0])
}

// onlyNamesSecret spots api-key, my-token and NOTES_API_KEY in the place of a secret.
func onlyNamesSecret(value string) bool {
	words := nameWords(value)
	if len(words) == 0 || !text.Listed("key apikey token password pat", words[len(words)-1]) && !strings.HasSuffix(value, "SECRET") {
		return false
	}
	isVariable := value == strings.ToUpper(value) && (strings.HasSuffix(value, "_KEY") || strings.HasSuffix(value, "_TOKEN"))
	others := slices.DeleteFunc(words[:len(words)-1], func(word string) bool { return text.Listed(fillers+" my", word) })
	return text.ConsistsOf(value, "-_ ") && !strings.ContainsAny(value[len(value)-1:], digits) && (len(others) == 0 || isVariable)
}

func hasOneOf(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return text.Listed(list, word) })
}
