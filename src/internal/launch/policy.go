package launch

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// RunsExactly reports whether the entry's command and arguments are these
// words, once variables are expanded in both.
func (s Spec) RunsExactly(env Environment, words []string) bool {
	d, rule := s.Expand(env), New(Definition{Args: words}).Expand(env)
	return d.Transport == Stdio && slices.Equal(append([]string{d.Command}, d.Args...), rule.Args)
}

// URLMatches reports whether the entry's URL fits a pattern of Claude Code's
// policy. A * in the scheme or host stays there, one in the path stands for
// any text, and a pattern with no path covers every path.
func (s Spec) URLMatches(env Environment, pattern string) bool {
	d := s.Expand(env)
	if d.Transport == Stdio {
		return false
	}
	origin, path := canonicalURL(d.URL)
	wantOrigin, wantPath := splitURL(New(Definition{URL: pattern}).Expand(env).URL)
	expression := wildcards(wantOrigin, "[^/]*") + wildcards(cmp.Or(wantPath, "/*"), ".*")
	// :* also covers the default port, which is not written.
	matched, _ := regexp.MatchString("^"+strings.Replace(expression, ":[^/]*/", "(:[^/]*)?/", 1)+"$", origin+path)
	return matched || pattern == "*"
}

func wildcards(pattern, expression string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, expression)
}

// canonicalURL drops credentials and the fragment.
func canonicalURL(address string) (origin, path string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return address, ""
	}
	return splitURL(u.Scheme + "://" + u.Host + u.RequestURI())
}

// splitURL also takes a pattern, which url.Parse would refuse. The origin is
// in lower case, with no default port.
func splitURL(address string) (origin, path string) {
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	origin = strings.ToLower(scheme + "://" + host)
	if strings.HasPrefix(origin, "http:") {
		return strings.TrimSuffix(origin, ":80"), rest[len(host):]
	}
	return strings.TrimSuffix(origin, ":443"), rest[len(host):]
}
