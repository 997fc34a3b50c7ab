// Package claude reads what Claude Code loads.
package claude

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"capscout/src/internal/inventory"
	"capscout/src/internal/machine"
	"capscout/src/internal/source"
)

// reader is one look at the host's files. Its methods may run in parallel.
type reader struct {
	machine.Machine
	config  string // the user's config folder; empty when there is no home
	managed string // the administrator's
	settings

	mutex    sync.Mutex
	warnings source.Problems
	watched  []string
}

// Read returns what Claude Code would load in the start folder.
func Read(m machine.Machine) inventory.Loadout {
	r := newReader(m)
	loadout := inventory.Loadout{
		Host:    machine.Claude,
		Profile: r.config,
		Unknown: []string{"claude.ai account connectors", "servers given with --mcp-config", "plugins given with --plugin-dir"},
	}

	// The state file can be megabytes, and only the servers need it.
	var state state
	var reading sync.WaitGroup
	reading.Go(func() { state = r.readState() })
	r.settings = r.readSettings()
	plugins := r.plugins()
	loadout.Skills, loadout.Agents, loadout.Commands = r.components(plugins)
	reading.Wait()

	loadout.Servers = r.servers(state, plugins)
	for _, p := range plugins {
		loadout.Plugins = append(loadout.Plugins, p.Plugin)
	}
	slices.SortFunc(r.warnings, func(a, b source.Problem) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	slices.Sort(r.watched)
	loadout.Warnings, loadout.Watch = slices.Compact(r.warnings), slices.Compact(r.watched)
	return loadout
}

func newReader(m machine.Machine) *reader {
	managed := "/etc/claude-code"
	switch m.OS {
	case "darwin":
		managed = "/Library/Application Support/ClaudeCode"
	case "windows":
		managed = `C:\Program Files\ClaudeCode`
	}
	return &reader{Machine: m, config: cmp.Or(m.Abs(m.Setting("CLAUDE_CONFIG_DIR")), m.InHome(".claude")), managed: m.System(managed)}
}

// under joins parts to dir, and is empty, which no file is called, when dir is.
func under(dir string, parts ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(parts...))
}

// note keeps err as a warning, unless the file is only absent, and reports
// whether path was read.
func (r *reader) note(path string, err error) bool {
	if err == nil {
		return true
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.warnings.Note(path, err)
}

func (r *reader) warn(problems ...source.Problem) {
	for _, problem := range problems {
		r.note(problem.Source, problem)
	}
}

// watch records a file whose change would alter the loadout, and returns it.
func (r *reader) watch(path string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if path != "" {
		r.watched = append(r.watched, path)
	}
	return path
}

// object reads a JSON file that holds an object. Any other gives no value.
func (r *reader) object(path string) source.Node {
	root, err := readObject(path)
	r.note(path, err)
	return root
}

func readObject(path string) (source.Node, error) {
	root, err := source.JSON(path, source.Strict)
	if root.Exists() && !root.IsObject() {
		return source.Node{}, root.Problemf("it must hold a JSON object; put its settings between { and }")
	}
	return root, err
}

func newItem(name string, scope inventory.Scope, path string) inventory.Item {
	return inventory.Item{Name: name, Host: machine.Claude, Scope: scope, State: inventory.Active, Source: path}
}

// parallel maps inputs to outputs, in order, on every core.
func parallel[In, Out any](inputs []In, work func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(inputs)) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(inputs)); i = taken.Add(1) - 1 {
				outputs[i] = work(inputs[i])
			}
		})
	}
	workers.Wait()
	return outputs
}
