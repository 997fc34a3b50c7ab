package cmdline

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"capscout/src/internal/pkgref"
)

// data/README.md describes each key.
//
//go:embed data/*.toml
var data embed.FS

// family is one file of data/: programs that spell their flags alike.
type family struct {
	Syntax struct {
		Clusters   bool   `toml:"clusters"`
		Attached   bool   `toml:"attached"`
		AnyDashes  bool   `toml:"any_dashes"`
		Negation   bool   `toml:"negation"`
		OpenPrefix string `toml:"open_prefix"`
		ColonJoins bool   `toml:"colon_joins"`
		PlusFlags  bool   `toml:"plus_flags"`
		SlashFlags bool   `toml:"slash_flags"`
		IgnoreCase bool   `toml:"ignore_case"`
	} `toml:"syntax"`
	Registry list    `toml:"registry"`
	Leading  flagSet `toml:"leading"`
	Global   flagSet `toml:"global"`
	Commands []table `toml:"command"`

	name string
}

// flagSet lists flags by how they take a value.
type flagSet struct {
	Switches list `toml:"switches"`
	Options  list `toml:"options"`
	Optional list `toml:"optional"`
	Greedy   list `toml:"greedy"`
}

// table describes one command. It is a runner's if it has an ecosystem, and
// otherwise a wrapper's.
type table struct {
	flagSet
	Calls     []string         `toml:"calls"`
	Ecosystem pkgref.Ecosystem `toml:"ecosystem"`

	Operand         operand  `toml:"operand"`
	OwnOperands     int      `toml:"own_operands"`
	Assignments     bool     `toml:"assignments"`
	AfterOperand    bool     `toml:"after_operand"`
	TwoPass         bool     `toml:"two_pass"`
	SwitchValues    list     `toml:"switch_values"`
	Prefixes        bool     `toml:"prefixes"`
	AtVersion       bool     `toml:"at_version"`
	Interpreters    list     `toml:"interpreters"`
	LastPackageWins bool     `toml:"last_package_wins"`
	PackageVariable string   `toml:"package_variable"`
	LocalFirst      bool     `toml:"local_first"`
	ProjectPrograms bool     `toml:"project_programs"`
	BareInstalls    bool     `toml:"bare_installs"`
	Language        language `toml:"language"`
	WindowsQuoting  bool     `toml:"windows_quoting"`

	Package       list `toml:"package"`
	Extra         list `toml:"extra"`
	Version       list `toml:"version"`
	LocalOperand  list `toml:"local_operand"`
	InstalledOnly list `toml:"installed_only"`
	Offline       list `toml:"offline"`
	Directory     list `toml:"directory"`
	Env           list `toml:"env"`
	Entrypoint    list `toml:"entrypoint"`
	ShellLine     list `toml:"shell_line"`
	ShellMode     list `toml:"shell_mode"`
	ShellOperand  list `toml:"shell_operand"`
	ShellRest     list `toml:"shell_rest"`
	EncodedLine   list `toml:"encoded_line"`
	CommandRest   list `toml:"command_rest"`
	Script        list `toml:"script"`
	Split         list `toml:"split"`
}

// operand is what a command's first operand is. By default it is a runner's
// package, or the start of a wrapper's command.
type operand string

const (
	commandOperand operand = "command"
	scriptOperand  operand = "script"
	lineOperand    operand = "line"
	toolsOperand   operand = "tools"
	installOperand operand = "install"
)

// list is written as words between white space.
type list []string

func (l *list) UnmarshalText(text []byte) error {
	*l = strings.Fields(string(text))
	return nil
}

func (l list) has(word string) bool { return slices.Contains(l, word) }

// families maps each program to its family, which is decoded on first use. The
// map is made from the lines that list calls, since to decode every file would
// slow each session's start.
var families = sync.OnceValue(func() map[string]func() *family {
	byProgram := map[string]func() *family{}
	files, _ := data.ReadDir("data") // embedded
	for _, file := range files {
		content, _ := data.ReadFile("data/" + file.Name())
		load := sync.OnceValue(func() *family { return decodeFamily(file.Name(), content) })
		for _, rest := range strings.Split(string(content), "\ncalls = [")[1:] {
			calls, _, _ := strings.Cut(rest, "]")
			for call := range strings.SplitSeq(calls, ",") {
				program, _, _ := strings.Cut(strings.Trim(call, `" `), " ")
				byProgram[program] = load
			}
		}
	}
	return byProgram
})

// decodeFamily uses the quicker of our two TOML decoders, as it runs at each session's start.
func decodeFamily(file string, content []byte) *family {
	f := &family{name: strings.TrimSuffix(file, ".toml")}
	if err := toml.Unmarshal(content, f); err != nil {
		panic(err) // embedded, and checked by the tests
	}
	return f
}

// familyOf is nil for a program that has no table.
func familyOf(command string) *family {
	if load, known := families()[ProgramName(command)]; known {
		return load()
	}
	return nil
}
