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

// Duplicate is equal for two entries that Claude Code takes for one server.
// Unlike Target it sees past the spelling of a URL.
func (s Spec) Duplicate(env Environment) string {
	d := s.Expand(env)
	if d.Transport == Stdio {
		return digest(d.Command, d.Args)
	}
	origin, path := canonicalURL(d.URL)
	return digest(origin, strings.TrimSuffix(path, "/"))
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

// ExpandsInTarget reports whether a variable has a say in the command, its
// arguments, the URL or the headers.
func (s Spec) ExpandsInTarget() bool {
	d := *s.definition()
	d.Env = nil
	return len(d.references()) > 0
}

// Filled returns a copy in which each ${prefix.NAME}, a placeholder that is no
// variable, is what value gives. It stays as written when there is none.
func (s Spec) Filled(prefix string, value func(name string) (string, bool)) Spec {
	opener := "${" + prefix + "."
	return New(s.definition().mapValues(func(written string) string {
		parts := strings.Split(written, opener)
		for i := 1; i < len(parts); i++ {
			name, rest, closed := strings.Cut(parts[i], "}")
			parts[i] = opener + parts[i]
			if !closed {
				continue
			}
			if filling, known := value(name); known {
				parts[i] = filling + rest
			}
		}
		return strings.Join(parts, "")
	}))
}
