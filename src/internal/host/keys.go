package host

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
	"capscout/src/internal/splice"
	"capscout/src/internal/text"
)

// The further keys that pass between hosts, by Claude Code's names. A dot leads
// into an object.
const (
	Timeout      = "timeout" // of a tool's call, in milliseconds
	ClientID     = "oauth.clientId"
	CallbackPort = "oauth.callbackPort"
	Scopes       = "oauth.scopes" // with spaces between them
	Description  = "description"  // a note for people, which a host at most shows

	// Claude Code has no such keys, so its Import refuses them.

	IncludeTools = "includeTools"
	ExcludeTools = "excludeTools"
	Disabled     = "disabled"
)

// Key is a host's own spelling of a key that passes between hosts.
type Key struct {
	Shared, Own string
	Form        Form
}

// Form is how a host's value differs from the shared one.
type Form int

// The forms.
const (
	Same     Form = iota
	Seconds       // in place of milliseconds
	List          // in place of words with spaces between them
	Negated       // false in place of true
	Callback      // Gemini CLI's address in place of a port
)

// Keys are a host's further keys. Of two for one shared key, the first is written.
type Keys []Key

const (
	// trustKeys let a server's tools run unasked. Each user decides that in each
	// host, so they never pass.
	trustKeys = "trust autoApprove alwaysAllow default_tools_approval_mode"
	// idleKeys say only what holds anyway.
	idleKeys = `enabled=true disabled=false required=false alwaysLoad=false tools=["*"] excludeTools=[] disabled_tools=[] oauth=false oauth.enabled=true`
)

// flatten returns the keys of an Extra that have an effect and may pass, with
// those of oauth, auth and tools apart.
func flatten(extra map[string]string) map[string]gjson.Result {
	flat := map[string]gjson.Result{}
	for key, raw := range extra {
		value := gjson.Parse(raw)
		if flat[key] = value; value.IsObject() && text.Listed("oauth auth tools", key) {
			delete(flat, key)
			for inner, member := range value.Map() {
				flat[key+"."+inner] = member
			}
		}
	}
	maps.DeleteFunc(flat, func(key string, value gjson.Result) bool {
		onlyApproves := len(value.Map()) == 1 && value.Get("approval_mode").Exists() // Codex's, for one tool
		return onlyApproves || text.Listed(trustKeys, key) || text.Listed(idleKeys, key+"="+value.Raw)
	})
	return flat
}

// HasEffect reports a further key that may pass, and says more than holds anyway.
func HasEffect(key, value string) bool { return len(flatten(map[string]string{key: value})) > 0 }

// Import puts an Extra into this host's spelling. It fails on a key that the host lacks.
func (k Keys) Import(extra map[string]string) (map[string]string, error) {
	flat := flatten(extra)
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		if !fits(name, flat[name]) {
			return nil, keyRefusal(name, "has the wrong kind of value")
		}
	}
	var reversed Keys
	for _, key := range k {
		reversed = append(reversed, Key{key.Own, key.Shared, key.Form})
		if key.Shared == IncludeTools { // Copilot CLI's name for it, in a file that it shares
			reversed = append(reversed, Key{key.Own, "tools", Same})
		}
	}
	return reversed.rename(extra, Form.toOwn, "has no equal there")
}

// fits checks a shared key's value, since over a wrong one some hosts do not start.
func fits(name string, value gjson.Result) bool {
	switch name {
	case Timeout:
		return value.Num > 0 && value.Num == math.Trunc(value.Num)
	case CallbackPort:
		return fits(Timeout, value) && value.Num <= math.MaxUint16
	case ClientID, Scopes, Description:
		return value.Type == gjson.String
	case IncludeTools, ExcludeTools, "tools":
		return value.IsArray() && json.Unmarshal([]byte(value.Raw), new([]string)) == nil
	case Disabled:
		return value.IsBool()
	}
	return true
}

// Export is the reverse. It fails on a key that only this host has.
func (k Keys) Export(extra map[string]string) (map[string]string, error) {
	return k.rename(extra, Form.toShared, "has no equal in other hosts")
}

// rename gives each Own key its Shared name.
func (k Keys) rename(extra map[string]string, convert func(Form, gjson.Result) any, lack string) (map[string]string, error) {
	flat, object := flatten(extra), []byte("{}")
	for _, name := range slices.Sorted(maps.Keys(flat)) {
		i := slices.IndexFunc(k, func(key Key) bool { return key.Own == name })
		if i < 0 {
			return nil, keyRefusal(name, lack)
		}
		value, raw := convert(k[i].Form, flat[name]), flat[name].Raw
		mayExpand := name != Description && strings.Contains(raw, "$") || strings.Contains(raw, "{env:") || strings.Contains(raw, launch.FileOpener)
		if value == nil || flat[name].IsObject() || mayExpand {
			return nil, keyRefusal(name, "has a value that another host would not read in the same way")
		}
		object, _ = splice.JSON.Set(object, value, strings.Split(k[i].Shared, ".")...) // the tables' keys lead through objects
	}
	renamed := map[string]string{}
	for key, value := range gjson.GetBytes(object, "@ugly").Map() {
		renamed[key] = value.Raw
	}
	return renamed, nil
}

func keyRefusal(name, reason string) error {
	return fmt.Errorf("its key %s %s; take that key out, or add the server without it", secret.Name(name, "_-."), reason)
}

const callbackHost, callbackPath = "http://localhost:", "/oauth/callback"

// toOwn and toShared return nil for a value of the wrong kind.
func (f Form) toOwn(value gjson.Result) any {
	switch {
	case f == Seconds && value.Type == gjson.Number:
		return value.Num / 1000
	case f == List && value.Type == gjson.String:
		return strings.Fields(value.Str)
	case f == Callback && value.Type == gjson.Number:
		return callbackHost + value.Raw + callbackPath
	case f == Same, f == Negated:
		return f.toShared(value)
	}
	return nil
}

func (f Form) toShared(value gjson.Result) any {
	var words []string
	port, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(value.Str, callbackHost), callbackPath))
	switch {
	case f == Same:
		return json.RawMessage(value.Raw)
	case f == Seconds && value.Type == gjson.Number:
		return math.Round(value.Num * 1000)
	case f == List && json.Unmarshal([]byte(value.Raw), &words) == nil:
		return strings.Join(words, " ")
	case f == Negated && value.IsBool():
		return !value.Bool()
	case f == Callback && err == nil:
		return port
	}
	return nil
}

// ClaudeKeys is Import for Claude Code, whose keys need no translation. It passes
// over any that it does not know, so it must not be given a limit that it would not keep.
func ClaudeKeys(extra map[string]string) (map[string]string, error) {
	flat := flatten(extra)
	for _, name := range []string{IncludeTools, "tools", ExcludeTools} {
		if flat[name].Exists() {
			return nil, keyRefusal(name, "limits its tools, which there only permissions.deny in the settings can")
		}
	}
	if flat[Disabled].Exists() {
		return nil, keyRefusal(Disabled, "switches it off, which an entry there cannot")
	}
	extra = maps.Clone(extra)
	maps.DeleteFunc(extra, func(key, _ string) bool { return text.Listed(trustKeys, key) })
	return extra, nil
}
