package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/term"

	"capscout/src/internal/catalog"
	"capscout/src/internal/edit"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/launch"
	"capscout/src/internal/report"
	"capscout/src/internal/secret"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// longestValue is above any key file, and below what a system lets a variable hold.
const longestValue = 64 << 10

type secretCmd struct {
	Set secretSetCmd `cmd:"" effects:"edits" group:"add" help:"Give a server the values that it lacks, from a hidden prompt or stdin."`
}

type secretSetCmd struct {
	Server   string   `arg:"" help:"The entry's name."`
	Variable string   `arg:"" help:"Store or replace this variable's value." optional:""`
	Value    []string `arg:"" hidden:"" optional:""` // taken only to be refused without being repeated
	editFlags
}

func (secretSetCmd) Help() string {
	return "On stdin, give one value whole, or a line for each of several, in order or as NAME=value.\n\n" +
		example("secret set notes", "secret set notes NOTES_TOKEN < token.txt")
}

func (c secretSetCmd) request(Input) (edit.Request, error) {
	if len(c.Value) > 0 || c.Variable != "" && (!launch.IsVariableName(c.Variable) || secret.Resembles(c.Variable)) {
		return edit.Request{}, errors.New("a value is never taken from an argument, where the shell's history and other users see it; give only the server and the variable's name, and the value at the prompt or on stdin")
	}
	return c.on(edit.Request{Action: edit.SetSecret, Server: c.Server, Variable: c.Variable}), nil
}

// Run asks for no yes, since to give a value for the entry that is shown is one.
func (c secretSetCmd) Run(a *app) error {
	request, err := c.request(Input{})
	if err != nil {
		return err
	}
	editor, problems := a.Editor()
	a.warn(problems...)
	if hosts.Running(a.Machine) != nil && !c.DryRun {
		return refusal(SecretInSession(editor, request))
	}
	plan, err := editor.Plan(request)
	switch {
	case err != nil:
		return err
	case plan.Unneeded != "" || c.DryRun:
		return a.emitOutcome(request, edit.Outcome{Plan: plan})
	case c.Approve != "" && c.Approve != plan.Digest:
		return refusal("nothing was written, because that digest is not this change's. Review the change with --dry-run")
	}
	if err := a.show(a.stderr, func(page *report.Page) { page.Plan(plan); page.Gap() }); err != nil {
		return err
	}
	read := a.valuesFromStdin
	if isTerminal(a.stdin) {
		read = a.valuesFromPrompt
	}
	if request.Values, err = read(plan.Variables); err != nil {
		return err
	}
	for _, variable := range plan.Variables {
		if request.Values[variable.Name] == "" {
			return fmt.Errorf("nothing was written, because no value was given for %s; type it at the prompt, or pipe it in", variable.Name)
		}
	}
	return a.apply(editor, request, plan)
}

// SecretInSession is why secret set refuses in a session.
func SecretInSession(editor edit.Editor, request edit.Request) string {
	return "nothing was written, because a value given here would pass through the model. The user can run this in a terminal of their own: " + editor.InTerminal(request)
}

func (a *app) valuesFromPrompt(wanted []catalog.Variable) (launch.Values, error) {
	// Raw mode takes a line of any length, and reads Ctrl-C as an end, so the echo always comes back.
	state, err := term.MakeRaw(int(a.stdin.Fd()))
	if err != nil {
		return nil, err
	}
	defer term.Restore(int(a.stdin.Fd()), state) //nolint:errcheck // there is nothing more to try
	values, prompt := launch.Values{}, term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{a.stdin, a.stderr}, "")
	for _, variable := range wanted {
		value, err := prompt.ReadPassword(variable.Name + " (hidden): ")
		if err != nil {
			return nil, refusal("nothing was written")
		}
		values[variable.Name] = strings.TrimSpace(value)
	}
	return values, nil
}

func (a *app) valuesFromStdin(wanted []catalog.Variable) (launch.Values, error) {
	raw, err := io.ReadAll(io.LimitReader(a.stdin, longestValue+1))
	if err != nil || len(raw) > longestValue {
		return nil, fmt.Errorf("stdin cannot be read, or holds more than %d KiB; give the value alone", longestValue>>10)
	}
	var names []string
	for _, variable := range wanted {
		names = append(names, variable.Name)
	}
	lines := []string{strings.TrimSpace(source.Decode(raw))}
	if len(names) > 1 {
		if lines = strings.FieldsFunc(lines[0], func(r rune) bool { return r == '\n' }); len(lines) != len(names) {
			return nil, fmt.Errorf("stdin has %s, for %s; give a line for each, or name one variable", text.Count(len(lines), "line"), strings.Join(names, ", "))
		}
	}
	values := launch.Values{}
	for i, line := range lines {
		name, value, _ := strings.Cut(line, "=")
		if !slices.Contains(names, name) {
			name, value = names[i], line
		}
		values[name] = strings.TrimSpace(value)
	}
	return values, nil
}
