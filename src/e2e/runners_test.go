//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"capscout/src/internal/cmdline"
)

// listOptions prints each flag of the npm in the folder that it is given, with
// whether it takes a value. A shorthand takes one if it ends in a flag that does.
const listOptions = `
const {definitions, shorthands} = require(process.argv[1] + '/node_modules/@npmcli/config/lib/definitions')
const takesValue = flag => flag.slice(2) in definitions && ![].concat(definitions[flag.slice(2)].type).includes(Boolean)
const flags = {}
for (const key in definitions) flags['--' + key] = takesValue('--' + key)
for (const key in shorthands) flags[(key.length > 1 ? '--' : '-') + key] = takesValue(shorthands[key].at(-1))
console.log(JSON.stringify(flags))`

func TestTheNpmTableHoldsEveryOptionOfNpm(t *testing.T) {
	w := NewWorld(t)
	script, err := filepath.EvalSymlinks(filepath.Join(toolsDir, "bin", "npm"))
	check(t, err)
	var takesValue map[string]bool
	check(t, json.Unmarshal([]byte(w.Must("node", "-e", listOptions, filepath.Dir(filepath.Dir(script)))), &takesValue))
	if len(takesValue) < 100 {
		t.Fatalf("npm listed only %v", takesValue)
	}
	for flag, valued := range takesValue {
		args := []string{"exec", "--package=server", flag, "value"}
		if flag == "--browser" { // it takes a name or none
			valued = true
		}
		line := cmdline.Parse(cmdline.Entry{Command: "npm", Args: args})
		taken := false
		for _, word := range line.Commands[0].Words {
			taken = taken || word.Flag == flag
		}
		if line.Doubt != "" || taken != valued {
			t.Errorf("npm %s: takes a value: %t, want %t. %s", strings.Join(args, " "), taken, valued, line.Doubt)
		}
	}
}
