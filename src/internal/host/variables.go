package host

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// Variables is how a host hands variables to servers. Each host keeps it in the
// variables.toml of its own folder.
type Variables struct {
	// Adds are given to a local server unless the environment has them. Rules
	// apply to them as to any other variable.
	Adds           map[string]string `toml:"adds"`
	FolderVariable string            `toml:"folder_variable"` // is set to the start folder
	AbsolutePaths  words             `toml:"absolute_paths"`  // a relative path in these is made absolute

	// Rules are tried in order, and the first that fits decides. A variable that
	// none fits is handed over.
	Rules []variableRule  `toml:"rules"`
	Modes map[string]mode `toml:"modes"`
	// SecretNames and SecretValues are the host's own idea of a secret.
	SecretNames  patterns `toml:"secret_names"`
	SecretValues patterns `toml:"secret_values"`

	// Blanks makes a withheld variable read as empty, and not as unset. In the
	// remote use it does so even if the variable is not set.
	Blanks bool `toml:"blanks"`
	// OwnEnv lets the placeholders in the command and its arguments see the
	// entry's own env.
	OwnEnv bool `toml:"own_env"`
	// EntryEnvFile means that the env file is the entry's own: it beats the
	// environment, and no placeholder sees it.
	EntryEnvFile bool `toml:"entry_env_file"`
	// Longest is the length past which a value is not expanded; 0 for no limit.
	Longest    int        `toml:"longest"`
	SecondPass secondPass `toml:"second_pass"`
}

// use is a way for a variable to reach a server.
type use string

const (
	inherited use = "inherited" // in a local server's environment, without being named
	local     use = "local"     // through a placeholder in the command, arguments or env
	remote    use = "remote"    // through a placeholder in the URL or a header
	assigned  use = "assigned"  // as a key of the entry's own env
)

// variableRule fits a variable that meets every condition that the rule sets.
type variableRule struct {
	Uses []use `toml:"uses"`
	Pass bool  `toml:"pass"` // else it withholds

	// The name is one of Names, perhaps after Prefix; or it matches one of
	// Patterns; or it is the value of the variable NamedBy. It is put in upper
	// case first, unless MatchCase is set.
	Names     words    `toml:"names"`
	Prefix    string   `toml:"prefix"`
	Patterns  patterns `toml:"patterns"`
	NamedBy   string   `toml:"named_by"`
	Except    patterns `toml:"except"`
	MatchCase bool     `toml:"match_case"` // not on Windows, where names have no case

	SecretName  bool `toml:"secret_name"`
	SecretValue bool `toml:"secret_value"`
	Allowed     bool `toml:"allowed"` // the user's settings let it through
	Blocked     bool `toml:"blocked"` // they hold it back

	Mode    string `toml:"mode"`
	Windows *bool  `toml:"windows"`
}

// mode is on when a variable in When matches, and none in Unless does.
type mode struct {
	When   map[string]*regexp.Regexp `toml:"when"`
	Unless map[string]*regexp.Regexp `toml:"unless"`
}

// secondPass is a further expansion of some values, as the host connects.
type secondPass struct {
	Env     bool `toml:"env"`
	Headers bool `toml:"headers"`
	// Dotenv makes it see only what a server inherits, and read any other
	// variable as empty. \$ then stands for a dollar sign.
	Dotenv bool `toml:"dotenv"`
}

// words is a set of names, written with spaces between them.
type words map[string]bool

// UnmarshalText reads the set from one string.
func (w *words) UnmarshalText(list []byte) error {
	*w = words{}
	for name := range strings.FieldsSeq(string(list)) {
		(*w)[name] = true
	}
	return nil
}

type patterns []*regexp.Regexp

func (p patterns) match(s string) bool {
	return slices.ContainsFunc(p, func(pattern *regexp.Regexp) bool { return pattern.MatchString(s) })
}

// LazyVariables parses a host's variables.toml when it is first asked for.
func LazyVariables(content string) func() *Variables {
	return sync.OnceValue(func() *Variables {
		var v Variables
		meta, err := toml.Decode(content, &v)
		if err != nil {
			panic(err) // embedded, and checked by the tests
		}
		if unknown := meta.Undecoded(); len(unknown) > 0 {
			panic("variables.toml has the unknown key " + unknown[0].String())
		}
		return &v
	})
}
