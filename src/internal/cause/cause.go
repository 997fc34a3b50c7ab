// Package cause turns what a failed server or its host printed into a cause and a
// remedy. Those words may hold secrets, so nothing of them is repeated but
// captures that pass a grammar.
package cause

import (
	"cmp"
	_ "embed" // for go:embed
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
	"capscout/src/internal/text"
)

//go:embed causes.toml
var causesTOML string

// pattern is one table of causes.toml, whose header explains the keys.
type pattern struct {
	Match         []string
	Cause, Advice string
	Kind          inventory.FailureKind
	Only, Decide  string
	Node          int

	signs []*regexp.Regexp
}

var patterns = sync.OnceValue(func() []pattern {
	var file struct{ Causes []pattern }
	_, _ = toml.Decode(causesTOML, &file)       // the scripts would fail on a faulty file
	code := regexp.MustCompile(`\bE[A-Z_]{4,}`) // or ERESOLVE would fit moduleResolve
	for i, p := range file.Causes {
		for _, sign := range p.Match {
			sign = strings.ReplaceAll(code.ReplaceAllString(sign, "(?-i:$0)"), "VARIABLE", `\b(?P<variable>(?-i:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|PG[A-Z]{4,}|KUBECONFIG))\b`)
			file.Causes[i].signs = append(file.Causes[i].signs, regexp.MustCompile("(?im)"+sign))
		}
	}
	return file.Causes
})

// wordsRead is the length of the end that is searched.
const wordsRead = 32 << 10

// Scene is the start that failed.
type Scene struct {
	Machine machine.Machine
	Host    *host.Host
	Server  inventory.Server
	Running bool // the server had not exited
	// NodeVersion asks the server's Node.js. It is nil for a start that was not
	// the probe's, since reading runs nothing.
	NodeVersion func() string
}

// Explain returns the first cause that fits the words, or else the fallback.
func (s Scene) Explain(words, fallback string) inventory.Failure {
	words = regexp.MustCompile("\x1b\\[[0-9;]*m|\r").ReplaceAllString(words[max(len(words)-wordsRead, 0):], "")
	given := s.Host.Variables().Hand(s.Machine, s.Server)
	node := sync.OnceValues(func() (string, int) { return s.node(words, given.Entry) })
	for _, p := range patterns() {
		values, fits := s.match(p, words, given)
		if !fits {
			continue
		}
		if p.Node > 0 || p.Decide == "engines" {
			have, wanted := node()
			major, _ := strconv.Atoi(strings.Split(have, ".")[0])
			if p.Node > 0 && major >= p.Node || p.Node == 0 && (major == 0 || major >= wanted) {
				continue
			}
			values["have"], values["needs"] = have, strconv.Itoa(max(wanted, p.Node))
		}
		switch p.Decide {
		case "variable":
			if name := values["variable"]; name == "" || strings.HasPrefix(name, "ERR_") || strings.HasSuffix(name, "_NOT_FOUND") { // an error's code
				continue
			}
			return s.aboutVariable(values["variable"], given)
		case "credential":
			return s.aboutCredential(values["status"], given)
		case "registry":
			return s.withRegistry(inventory.Failure{Cause: fill(p.Cause, values), Advice: p.Advice}, given.Entry)
		case "slow":
			return s.Slow(0)
		}
		return inventory.Failure{Cause: fill(p.Cause, values), Advice: fill(p.Advice, values), Kind: p.Kind}
	}
	failure := inventory.Failure{Cause: fallback, Advice: "run its command in a terminal, with its variables, to see its own words", Kind: inventory.Unexplained}
	if s.Server.Transport != launch.Stdio {
		failure.Advice = "check the address against the server's manual; curl -i shows what answers there"
	}
	return failure
}

// match returns what the pattern's texts may be filled with.
func (s Scene) match(p pattern, words string, given host.Handover) (map[string]string, bool) {
	local := s.Server.Transport == launch.Stdio
	holds := map[string]bool{"": true, "local": local, "hosted": !local, "running": local && s.Running}
	if !holds[p.Only] {
		return nil, false
	}
	for _, sign := range p.signs {
		found := sign.FindStringSubmatch(words)
		if found == nil {
			continue
		}
		values := map[string]string{"host": s.Host.Title, "package": text.Name(s.Server.Package), "address": s.Server.URLHost, "program": text.Name(s.Server.Program)}
		if variables := s.Host.Client.Certificates; local || len(variables) > 0 {
			values["certificates"] = "NODE_EXTRA_CA_CERTS or SSL_CERT_FILE in the entry's env"
			if !local {
				values["certificates"] = variables[0]
			}
		}
		for i, name := range sign.SubexpNames() {
			if name != "" && found[i] != "" {
				values[name] = s.shown(name, found[i], given)
			}
		}
		return values, true
	}
	return nil, false
}

// fill replaces each {name}, and leaves out a [part] whose value is not known.
func fill(template string, values map[string]string) string {
	return regexp.MustCompile(`\[[^\]]*\]|\{\w+\}`).ReplaceAllStringFunc(template, func(part string) string {
		before, rest, _ := strings.Cut(strings.Trim(part, "[]"), "{")
		name, after, _ := strings.Cut(rest, "}")
		if values[name] == "" {
			return ""
		}
		return before + values[name] + after
	})
}

// Slow is a start that missed the host's limit. took is 0 if it never answered.
func (s Scene) Slow(took time.Duration) inventory.Failure {
	c, wait := s.Host.Client, s.Host.Wait(s.Machine, s.Server)
	failure := inventory.Failure{Cause: "it did not answer within the start-up timeout of " + s.Host.Title, Waited: wait}
	enough := max(2*took, 2*wait, time.Minute).Round(time.Second)
	switch {
	case c.WaitVariable != "":
		failure.Advice = fmt.Sprintf("set %s=%d before you start %s", c.WaitVariable, enough.Milliseconds(), s.Host.Title)
	case len(c.WaitKeys) > 0:
		failure.Advice = fmt.Sprintf("set %s in its entry to %d", c.WaitKeys[0].Name, enough/c.WaitKeys[0].Unit)
	default:
		failure.Advice = "install it beforehand, so that it starts sooner"
	}
	if took > 0 {
		failure.Cause = fmt.Sprintf("it took %v to start, longer than the start-up timeout of %s", took.Round(100*time.Millisecond), s.Host.Title)
	} else {
		failure.Advice = "if it is only slow, " + failure.Advice + "; else check that it speaks MCP over this transport and waits for no input"
	}
	if wait > 0 && wait < time.Second { // seconds, written where milliseconds are meant
		failure.Kind = inventory.InLine
	}
	if wait > 0 {
		failure.Cause += fmt.Sprintf(" (%v)", wait)
	}
	return failure
}

const renameAdvice = "export the value under another name, and use that name in the entry"

// aboutVariable says where on its way to the server a variable is lost.
func (s Scene) aboutVariable(name string, given host.Handover) inventory.Failure {
	needs := "it needs " + name
	pass := fmt.Sprintf(cmp.Or(s.Host.Client.PassVariable, "set %s in the entry's env"), name)
	if placeholder := s.Host.Dialect.Placeholder(name); placeholder != "" {
		pass += " to " + placeholder
	}
	from := name
	for _, p := range s.Server.Launch.Placeholders() {
		if p.Part == launch.Variable && p.Key == name {
			from = p.Name
		}
	}
	_, assigned := given.Entry.Env[name]
	passed := machine.Machine{Environ: given.Environ()}.Setting(name) != ""
	inContainer := text.Listed("docker podman", s.Server.Program)
	switch {
	case slices.Contains(given.Unset, from):
		return inventory.Failure{Cause: needs + ", and " + from + " is not set", Advice: "export that before you start " + s.Host.Title, Kind: inventory.NoValue}
	case slices.Contains(given.Withheld, from), slices.Contains(given.Ignored, name):
		return inventory.Failure{Cause: needs + ", and " + s.Host.Title + " withholds " + from + " from it", Advice: renameAdvice, Kind: inventory.NoValue}
	case !passed && !assigned && s.Machine.Setting(name) != "":
		return inventory.Failure{Cause: needs + ", which is set here, but which " + s.Host.Title + " does not pass on to it", Advice: pass}
	case inContainer && !slices.ContainsFunc(given.Entry.Args, func(arg string) bool { return strings.Contains(arg, name) || strings.HasPrefix(arg, "--env-file") }):
		return inventory.Failure{Cause: needs + ", which does not reach the container", Advice: "add -e " + name + " before the image, and " + pass}
	case passed && s.NodeVersion == nil: // the host may have begun without it
		return inventory.Failure{Cause: "it lacked " + name + ", or did not accept its value", Advice: "check the value, and restart " + s.Host.Title + " where it is set"}
	case passed:
		return inventory.Failure{Cause: "it does not accept the value of " + name, Advice: "check that value, and renew it if it has expired"}
	}
	return inventory.Failure{Cause: needs + ", which is not set or is empty", Advice: "export it before you start " + s.Host.Title + ", and " + pass}
}

// aboutCredential tells a token that was refused from a sign-in that is needed.
func (s Scene) aboutCredential(status string, given host.Handover) inventory.Failure {
	status = fill("[ (HTTP {status})]", map[string]string{"status": status})
	refusal := "it refused the request" + status + ", which had no value for "
	if len(given.Withheld) > 0 {
		return inventory.Failure{Cause: refusal + text.Some(given.Withheld, 3) + ", as " + s.Host.Title + " withholds that", Advice: renameAdvice, Kind: inventory.NoValue}
	}
	if len(given.Unset) > 0 {
		return inventory.Failure{Cause: refusal + text.Some(given.Unset, 3), Advice: "export that before you start " + s.Host.Title, Kind: inventory.NoValue}
	}
	variables, sends := s.credentials(given.Entry)
	if !sends {
		return inventory.Failure{Cause: "it needs sign-in" + status, Advice: "sign in to it from " + s.Host.Title + ", or give the entry a token if it takes one", Kind: inventory.WantsSignIn}
	}
	failure := inventory.Failure{Cause: "it refused the token in " + cmp.Or(text.Some(variables, 3), "its entry") + status, Advice: "renew it if it has expired, and check its permissions"}
	for name, value := range given.Entry.Headers {
		if strings.EqualFold(name, "Authorization") && len(strings.Fields(value)) != 2 {
			failure.Advice = "make its Authorization header one scheme and one token, as in Bearer TOKEN; else " + failure.Advice
		}
	}
	return failure
}
