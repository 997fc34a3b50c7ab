package secret

import (
	"slices"
	"strings"

	"capscout/src/internal/text"
)

// address is a URL as its writer meant it. A URL parser ends the user and password
// at the first / ? or #, and so takes part of such a password for the host.
type address struct {
	user, password, host, path string
	unsure                     bool // where the host starts cannot be told
}

// readAddress reads what follows a URL's "://".
func readAddress(rest string) (a address) {
	end := strings.IndexAny(rest+"/", `/?#\`)
	userinfo, hostPort := "", rest[:end]
	if at := strings.LastIndexByte(hostPort, '@'); at >= 0 {
		userinfo, hostPort = hostPort[:at], hostPort[at+1:]
	}
	host, port, hasPort := strings.Cut(hostPort, ":")
	if inner, after, isIPv6 := strings.Cut(hostPort, "]"); isIPv6 && hostPort[0] == '[' {
		host, port = inner[1:], strings.TrimPrefix(after, ":")
	}
	validPort := len(port) <= 5 && strings.Trim(port, digits+Mark) == ""
	if at := strings.LastIndexByte(rest, '@'); at > end && userinfo != "git" {
		// An @ is at home in the path or query of a host that is plainly one.
		plainHost := strings.ContainsAny(host, ".:"+Mark) || host == "localhost" || rest[at-1] == '/' || strings.Contains(rest[end:at], "?") && strings.Contains(rest[end:at], "=")
		if a.unsure = strings.Contains(userinfo, ":") || !validPort || !plainHost || hasPort && rest[end] != '/'; a.unsure {
			userinfo = rest[:at]
		}
	}
	a.user, a.password, _ = strings.Cut(userinfo, ":")
	a.host, a.path, a.unsure = host, rest[end:end+strings.IndexAny(rest[end:]+"?", "?#")], a.unsure || !validPort
	return a
}

// Host returns a URL's host, with Mask for each label that resembles a credential.
// It is empty when there is none, or when it could be part of a password.
func Host(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	a := readAddress(rest)
	if a.unsure || !text.ConsistsOf(a.host, "._-:") {
		return ""
	}
	labels := strings.Split(a.host, ".")
	for i, label := range labels {
		if Resembles(label) {
			labels[i] = Mask
		}
	}
	return strings.Join(labels, ".")
}

const (
	// idDomains put a public id where others put a token.
	idDomains = "amazonaws.com on.aws cloudflare.com cloudflarestorage.com es.io found.io sentry.io notion.so notion.site " +
		"github.com githubusercontent.com"
	// idSegments say that the next segment of a path is an id.
	idSegments = "account zone tenant org organization workspace project database page document d file folder id commit blob tree raw gist md5"
)

// addresses reads each URL in a text.
func addresses(s string) (found []address) {
	for _, rest := range strings.Split(s, "://")[1:] {
		found = append(found, readAddress(rest[:strings.IndexAny(rest+" ", " \t\r\n\"'")]))
	}
	return found
}

// tokens returns what stands as the user, in the host or in the path, and is too
// random for that place.
func (a address) tokens() (tokens []string) {
	hasIDs := slices.ContainsFunc(strings.Fields(idDomains), func(domain string) bool { return strings.HasSuffix("."+a.host, "."+domain) })
	// The user in a Sentry DSN is a public key.
	if t := measure(a.user); a.password == "" && !strings.HasSuffix(a.host, "sentry.io") && (Resembles(a.user) || t.length >= 12 && t.switches >= 4) {
		tokens = append(tokens, a.user)
	}
	if hasIDs {
		return tokens
	}
	for label := range strings.SplitSeq(a.host, ".") {
		if IsMisplaced(label) && (measure(label).mixedCase || len(label) >= 32 && !strings.Contains(label, "-")) {
			tokens = append(tokens, label)
		}
	}
	before := ""
	for segment := range strings.SplitSeq(a.path, "/") {
		t := measure(segment)
		isHexKey := isHex(segment) && t.switches > 0 && len(segment) <= 48 && len(segment) != 40 // 40 make a commit
		isJumble := t.mixedCase && t.numbers > 0 && text.ConsistsOf(segment, "_-=") && strings.Count(segment, "-") < 3
		if len(segment) >= 32 && (isHexKey || isJumble) && !text.Listed(idSegments, strings.TrimSuffix(before, "s")) {
			tokens = append(tokens, segment)
		}
		before = segment
	}
	return tokens
}
