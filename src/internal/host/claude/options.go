package claude

import (
	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/secret"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// options are what a plugin or a bundle asks its user for, and puts into its
// servers as ${user_config.NAME}.
type options struct {
	declared, saved source.Node
}

func (r *reader) pluginConfig(id string) source.Node {
	for _, file := range r.settings {
		if saved := file.fields["pluginConfigs"].Get(id); saved.Exists() {
			return saved
		}
	}
	return source.Node{}
}

// fill leaves each summary as it is, so that none shows a saved value.
func (o options) fill(servers []inventory.Server) []inventory.Server {
	for i, server := range servers {
		server.Launch = server.Launch.Filled("user_config", func(name string) (string, bool) { return o.resolve(&server.Item, name) })
		servers[i] = server
	}
	return servers
}

// resolve returns an option's value, and marks a server that cannot start
// without it. A sensitive value lies among the host's credentials, which are
// never read, so it is taken to be set.
func (o options) resolve(server *inventory.Item, name string) (value string, known bool) {
	option := o.declared.Get(name)
	switch {
	case !option.Exists():
		server.Mark(inventory.Invalid, diag.Fault{Cause: "it uses an option that its plugin does not declare", Advice: "update the plugin"})
	case option.Get("sensitive").IsTrue():
	case o.saved.Get(name).Exists():
		return scalarText(o.saved.Get(name)), true
	case option.Get("default").Exists(), !option.Get("required").IsTrue():
		return scalarText(option.Get("default")), true
	default:
		server.Mark(inventory.Invalid, diag.Fault{Cause: "its option " + text.Name(secret.Name(name, "_-.")) + " is not set", Advice: "configure the plugin in /plugin"})
	}
	return "", false
}

// scalarText spells a number or a boolean as JavaScript would.
func scalarText(value source.Node) string {
	if value.IsString() {
		return value.Text()
	}
	return value.Raw()
}
