// Package manifest lets the binary read plugin.json, the one source of the
// version. It lives here because go:embed cannot reach outside its folder.
package manifest

import (
	_ "embed" // for go:embed

	"github.com/tidwall/gjson"
)

//go:embed plugin.json
var plugin string

// Version is the version of the plugin, and so of the binary.
func Version() string { return gjson.Get(plugin, "version").Str }
