package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"capscout/src/internal/secret"
	"capscout/src/internal/text"
)

// This file tells what is plainly no secret. It errs the other way from package
// secret, which tells what plainly is one.

// isPlainValue reports a number, a switch, a word, a list of those, a path or a
// bare address, under a name that promises no secret.
func (d Dialect) isPlainValue(name, value string) bool {
	if secret.NamesSecret(name) || d.IsCredential(name, value) {
		return false
	}
	isRooted := slices.ContainsFunc([]string{"/", "./", "../", "~/"}, func(start string) bool { return strings.HasPrefix(value+"/", start) })
	return isFile(value) || isRooted && isPlainPath(value) || isBareAddress(value) ||
		!slices.ContainsFunc(strings.Split(value, ","), func(item string) bool { return !isWord(item) })
}

// isPlainArgument asks less, since arguments are most of what an entry says.
func (d Dialect) isPlainArgument(flag, value string) bool {
	if d.IsCredential(flag, value) || len(secret.Slots(flag, value)) > 0 && !isFile(value) && !strings.HasPrefix(value, "./") {
		return false
	}
	if strings.Contains(value, "://") {
		return isBareAddress(value)
	}
	return isFile(value) || isPlainPath(value)
}

// isWord takes a short number, or up to two words with numbers beside them, as in us-east-1.
func isWord(value string) bool {
	const longestWord, longestNumber, mostWords = 14, 6, 2
	parts, words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("._-:", r) }), 0
	for _, part := range parts {
		if strings.Trim(part, "0123456789") == "" && len(part) <= longestNumber {
			continue
		}
		oneCase := part == strings.ToUpper(part) || part[1:] == strings.ToLower(part[1:])
		if words++; !oneCase || len(part) > longestWord || strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) }) {
			return false
		}
	}
	return words <= mostWords && len(value) <= secret.ShortestToken
}

func isPlainPath(value string) bool {
	return (value == "" || isPath(value, `/\:~@,=`)) && !secret.Resembles(value)
}

// isFile reports the full path of something on this machine, whatever it looks like.
func isFile(value string) bool {
	if !filepath.IsAbs(value) || strings.HasPrefix(filepath.ToSlash(value), "//") { // to look at a share would connect to it
		return false
	}
	_, err := os.Lstat(value)
	return err == nil
}

// isBareAddress reports a URL or a host's name with no user, query or token.
func isBareAddress(value string) bool {
	scheme, rest, hasScheme := strings.Cut(value, "://")
	if !hasScheme {
		host, _, _ := strings.Cut(value, ":")
		ending := strings.TrimPrefix(filepath.Ext(host), ".")
		return ending != "" && isWord(ending) && host == strings.ToLower(host) && !strings.Contains(value, "/") && isBareAddress("http://"+value)
	}
	return text.ConsistsOf(scheme, "+") && text.ConsistsOf(rest, "._-/:~[]") && !secret.Resembles(value) && (secret.Host(value) != "" || rest[0] == '/')
}
