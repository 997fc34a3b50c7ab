package launch

import (
	"slices"
	"strings"
)

// Job is equal for two entries that are one server set up the same way, whatever
// launcher and version each uses. Other variables or arguments make another
// job, as with one server for each of two databases.
func (s Spec) Job(env Environment) string {
	d := s.Expand(env)
	call, hasPackage := d.invocation()
	if !hasPackage || call.spelled.arg < 0 {
		return digest(d.Command, d.Args, d.Env, d.Cwd, strings.TrimSuffix(d.URL, "/"), d.Headers)
	}
	args := slices.Clone(d.Args)
	args[call.spelled.arg] = strings.Replace(args[call.spelled.arg], call.spelled.text, "", 1)
	if call.pkg.Ecosystem != Image { // a container's variables and mounts stand before its image
		args = args[call.spelled.arg:]
	}
	return digest(call.pkg.ID(), args, d.Env, d.Cwd)
}

// RunsLocalCode reports an npx line that fetches no server: it runs a script
// through an interpreter, or is told to use only what the project installed.
func (s Spec) RunsLocalCode() bool {
	d := s.definition()
	call, _ := d.invocation()
	return call.pkg.Ecosystem == NPM && (listed("tsx ts-node vite-node jiti esno node bun deno", call.pkg.Name) ||
		slices.ContainsFunc(d.Args[:max(call.spelled.arg, 0)], func(arg string) bool { return arg == "--no-install" || arg == "--no" }))
}
