package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"capscout/src/internal/launch"
	"capscout/src/internal/text"
)

// Translator is the part of Import and Export that hosts have in common.
type Translator struct {
	Title     string
	Variables *Variables
	Keys      Keys
}

// Import checks an entry and translates its further keys. spell then puts its
// placeholders into the host's dialect.
func (t Translator) Import(spec launch.Spec, spell func(launch.Spec) (launch.Spec, error)) (launch.Spec, error) {
	d := spec.Unseal()
	if d.Transport == launch.WebSocket {
		return spec, CannotTake(t.Title, errors.New("it connects by WebSocket, which only Claude Code can; use the server's HTTP address"))
	}
	// Claude Code passes over a cwd, so its parser leaves that among the further keys.
	if folder := gjson.Parse(d.Extra["cwd"]).Str; folder != "" && d.Transport == launch.Stdio {
		d.Cwd, d.Extra = folder, maps.Clone(d.Extra)
		delete(d.Extra, "cwd")
	}
	for _, p := range launch.New(d).Placeholders() {
		if !p.HasDefault && text.Listed("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA", p.Name) {
			return spec, CannotTake(t.Title, fmt.Errorf("it uses %s, which only Claude Code sets; write that path out", p.Name))
		}
	}
	// A host that goes by the look of a value may hold back any variable.
	for _, name := range spec.Inherited() {
		if len(t.Variables.SecretValues) > 0 || t.Variables.always(inherited, name) {
			d.Env[name] = launch.Braced.Placeholder(name)
		}
	}
	var err error
	if d.Extra, err = t.Keys.Import(d.Extra); err == nil {
		err = t.Variables.CheckHandover(launch.New(d))
	}
	if err == nil {
		spec, err = spell(launch.New(d))
	}
	return spec, CannotTake(t.Title, err)
}

// Export is the reverse.
func (t Translator) Export(spec launch.Spec, spell func(launch.Spec) (launch.Spec, error)) (launch.Spec, error) {
	d := spec.Unseal()
	var err error
	if d.Command == "" && d.URL == "" {
		err = errors.New("it only changes an entry in another file; use that one")
	} else if d.Extra, err = t.Keys.Export(d.Extra); err == nil {
		spec, err = spell(launch.New(d))
	}
	if err != nil {
		return spec, fmt.Errorf("this entry cannot be taken out of %s: %w", t.Title, err)
	}
	return spec, nil
}

// CannotTake words Import's refusal. It is nil if there is no reason.
func CannotTake(title string, reason error) error {
	if reason == nil {
		return nil
	}
	return fmt.Errorf("%s cannot take this entry: %w", title, reason)
}

// WithSSE is for a host that tries SSE when HTTP fails, so that its entries do not
// say which the server speaks. By convention the address does.
func WithSSE(spec launch.Spec) launch.Spec {
	d := spec.Unseal()
	if d.Transport == launch.HTTP && spec.CallsPath("/sse") {
		d.Transport = launch.SSE
	}
	return launch.New(d)
}

// always reports whether the host withholds a variable even with no mode or setting on.
func (v *Variables) always(u use, name string) bool {
	return withholder{Variables: v}.withholds(u, name, "")
}

// CheckHandover fails if the host would not hand a server what its entry names.
func (v *Variables) CheckHandover(spec launch.Spec) error {
	d := spec.Unseal()
	for _, key := range slices.Sorted(maps.Keys(d.Env)) {
		if v.always(assigned, key) {
			return fmt.Errorf("no entry there may set %s; set it in a script that starts the server", key)
		}
	}
	for _, p := range spec.Placeholders() {
		u, name := local, spec.Shown([]string{p.Name})[0]
		if p.Part == launch.Address || p.Part == launch.Header {
			u = remote
		}
		own, isOwn := d.Env[p.Name]
		switch {
		case v.always(u, p.Name):
			return fmt.Errorf("it uses the variable %s, which that host keeps from servers; give the value another name, such as MCP_%[1]s, and use that", name)
		case v.OwnEnv && isOwn && (p.Part == launch.Program || p.Part == launch.Argument) && !strings.Contains(own, "${"+p.Name):
			return fmt.Errorf("it both reads and sets the variable %s; give one of the two another name", name)
		}
	}
	var err error
	d.Rewrite(func(value string) string {
		if v.Longest > 0 && utf8.RuneCountInString(value) > v.Longest && d.Dialect.Plain(value) != value {
			err = fmt.Errorf("no variable is filled in there in a value of more than %d characters; shorten it", v.Longest)
		}
		return value
	})
	return err
}
