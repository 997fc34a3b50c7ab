package startup

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

// The flaws of a hosted server's URL and headers, and of the way to it.

func (c *check) request() {
	for _, v := range c.values {
		switch {
		case c.blamed[v.Site]:
		case v.Part == launch.Address:
			c.address(v)
		case v.Part == launch.Header:
			c.header(v)
		}
	}
	if sent := strings.ToLower(c.given.Entry.Headers["Authorization"]); strings.HasPrefix(sent, "bearer bearer ") && !c.blamed[launch.Site{Part: launch.Header, Key: "Authorization"}] {
		c.report(MalformedRequest, "Its Authorization header would say Bearer twice, as its variable's value starts with that word too").stops().advise("Leave only the token in the variable.")
	}
	c.proxy()
}

func (c *check) address(v value) {
	address := strings.TrimSpace(v.text)
	plain := c.d.Dialect.Plain(address)
	scheme, rest, hasScheme := strings.Cut(address, "://")
	bad := func(fault string) *flaw {
		return c.blame(v.Site, MalformedRequest, "%s, so %s cannot reach the server", fault, c.host.Title).stops()
	}
	switch _, err := url.Parse(address); {
	case address == "", strings.HasPrefix(plain, " "): // a variable gives its start
	case unquoted(address) != address:
		c.strayQuotes(v)
	case address != v.text && c.host.Spawn.StrictURL:
		bad("has white space around it").advise("Take that out.").rewrite("trims the URL", v.Site, address)
	case plain == address && strings.ContainsAny(address[:strings.IndexByte(address+"?", '?')], " \t\r\n"):
		bad("has white space in it").advise("Write the address alone. A program goes in the entry's command, and a token in its headers.")
	case !hasScheme:
		f := bad("has no scheme").advise("Start it with https://, or with http:// for a server on this machine.")
		if u, err := url.Parse("//" + address); err == nil && !strings.HasPrefix(address, "http") && launch.IsLoopback(u.Hostname()) {
			f.rewrite("adds http://", v.Site, "http://"+address)
		} else if err == nil && strings.Contains(strings.Trim(u.Hostname(), "."), ".") && u.Port() == "" {
			f.rewrite("adds https://", v.Site, "https://"+address)
		}
	case !text.Listed("http https ws wss unix pipe", strings.ToLower(scheme)), isURL(rest), plain == address && err != nil:
		bad("is not a valid http address").advise("Write it as https://HOST/PATH, with one scheme, and a port only in digits.")
	}
}

func (c *check) header(v value) {
	const twice = "bearer bearer "
	name, sent := strings.Trim(v.Key, ": \t"), strings.ToLower(c.given.Entry.Headers[v.Key])
	switch lower := strings.ToLower(v.text); {
	case strings.ContainsAny(v.Key, ": \t"):
		c.blamed[v.Site] = true
		f := c.report(MalformedRequest, "A header's name in it has a colon or a space, which HTTP does not allow").stops().advise("Write the name alone as the key, and all that follows the colon as its value.")
		if _, taken := c.d.Headers[name]; !taken && text.ConsistsOf(name, "-_") {
			f.mend("trims a header's name", func(d *launch.Definition) {
				d.Headers[name] = d.Headers[v.Key]
				delete(d.Headers, v.Key)
			})
		}
	case strings.HasPrefix(lower, twice):
		c.blame(v.Site, MalformedRequest, "says Bearer twice, so the server would refuse the token").stops().advise("Take one out.").rewrite("takes out the second Bearer", v.Site, v.text[len("bearer "):])
	case strings.HasPrefix(lower, strings.ToLower(v.Key)+":"):
		c.blame(v.Site, MalformedRequest, "repeats its name in its value").advise("Keep only what follows the colon.").rewrite("takes the name out of "+v.String(), v.Site, strings.TrimSpace(v.text[len(v.Key)+1:]))
	case strings.ContainsAny(strings.TrimSpace(v.text), "\r\n"):
		c.blame(v.Site, MalformedRequest, "has a line break in its value, which HTTP does not allow").stops().advise("Write the value on one line.")
	case strings.TrimSpace(sent) == "bearer" && len(c.given.Unset)+len(c.given.Withheld) == 0 && !strings.Contains(v.text, ":-"):
		c.blame(v.Site, MissingEnv, "would be Bearer with no token, as its variable is empty here").advise("Give " + text.Some(c.server.Variables, 6) + " a value before you start " + c.host.Title + ".")
	}
}

func (c *check) proxy() {
	u, err := url.Parse(strings.TrimSpace(c.given.Entry.URL))
	if err != nil || !launch.IsLoopback(u.Hostname()) {
		return
	}
	setting := func(name string) string {
		lower := strings.ToLower(name)
		return cmp.Or(c.d.Supplied[lower], c.d.Supplied[name], c.m.Setting(lower), c.m.Setting(name))
	}
	// Hosts differ in which of the two spellings wins, so either is enough.
	exempt := strings.FieldsFunc(setting("NO_PROXY")+","+c.m.Setting("NO_PROXY"), func(r rune) bool { return r == ',' || r == ' ' })
	if slices.ContainsFunc(exempt, func(item string) bool {
		network, _ := netip.ParsePrefix(item)
		address, _ := netip.ParseAddr(u.Hostname())
		return item == "*" || item == u.Host || network.Contains(address) || strings.HasSuffix("."+u.Hostname(), "."+strings.Trim(item, "*.[]"))
	}) {
		return
	}
	for name := range strings.FieldsSeq(c.host.Spawn.Proxies) {
		if proxy := setting(name); proxy != "" && !strings.HasPrefix(proxy, "socks") && (u.Scheme == "http" || name != "HTTP_PROXY") {
			c.report(ProxiedLoopback, "%s is set, and %s sends even this loopback address to that proxy, which may not reach it", name, c.host.Title).
				advise("Add localhost,127.0.0.1,::1 to NO_PROXY before you start " + c.host.Title + ".")
			return
		}
	}
}
