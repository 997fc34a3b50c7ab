package host

import (
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/machine"
)

// Handover is what a host gives one server. Entry and Environ hold secrets, so
// they are only for starting or calling it. The lists of names may be shown.
type Handover struct {
	Entry launch.Definition

	Unset    []string // variables that the entry needs, and that are not set
	Withheld []string // variables that it names, and that the host keeps from it
	Ignored  []string // keys of its env that the host leaves out
	// NoToken is set when the host does not connect, for want of a bearer token.
	NoToken bool

	withholder
	own    map[string]string // the entry's env, where placeholders see it
	missed map[string]bool   // looked up and not set; true if it would be withheld
}

// Hand works out what the host would give a server on this machine.
func (v *Variables) Hand(m machine.Machine, server inventory.Server) Handover {
	h := Handover{withholder: withholder{v, m, m, server.Inheritance}, missed: map[string]bool{}}
	h.addSupplied(server.Launch.Expand(m).Supplied)
	if v.OwnEnv {
		h.own = server.Launch.ExpandBy(h.lookup, v.Longest).Env
		h.Withheld, h.missed = nil, map[string]bool{}
	}
	h.Entry = server.Launch.ExpandBy(h.lookup, v.Longest)
	h.Entry.RebindPasted(h.process)
	if v.SecondPass.Env {
		h.expandAgain(launch.Variable, h.Entry.Env)
	}
	if v.SecondPass.Headers {
		h.expandAgain(launch.Header, h.Entry.Headers)
	}
	for name, value := range h.Entry.Env {
		if h.withholds(assigned, name, value) {
			delete(h.Entry.Env, name)
			h.Ignored = append(h.Ignored, name)
		}
	}
	h.NoToken = h.Entry.LacksToken(h.process)
	h.sortUnset(server.Launch.Unset(m))
	for _, names := range []*[]string{&h.Unset, &h.Withheld, &h.Ignored} {
		*names = server.Launch.Shown(*names)
	}
	return h
}

// sortUnset tells the needed variables that it would help to set from those that
// the host would withhold anyway.
func (h *Handover) sortUnset(needed []string) {
	for _, name := range needed {
		if futile, missed := h.missed[name]; futile {
			h.Withheld = append(h.Withheld, name)
		} else if missed {
			h.Unset = append(h.Unset, name)
		}
	}
}

// addSupplied lays what the host's settings supply over the environment, and a
// .env file beneath it.
func (h *Handover) addSupplied(supplied map[string]string) {
	h.process.Environ = append(pairs(supplied), h.process.Environ...)
	if h.settings.EnvFile != nil && !h.EntryEnvFile {
		h.process.Environ = append(h.process.Environ, pairs(h.settings.EnvFile())...)
	}
}

// lookup is what a placeholder sees.
func (h *Handover) lookup(part launch.Part, name string) (string, bool) {
	if value, isOwn := h.own[name]; isOwn && (part == launch.Program || part == launch.Argument) {
		return value, true
	}
	u := local
	if part == launch.Address || part == launch.Header {
		u = remote
	}
	value, set := h.process.LookupEnv(name)
	withheld := h.withholds(u, name, value)
	switch {
	case withheld && (set || h.Blanks && u == remote):
		h.Withheld = append(h.Withheld, name)
		return "", h.Blanks
	case !set:
		h.missed[name] = withheld
	case h.AbsolutePaths[name] && u == local:
		value = h.process.Abs(value)
	}
	return value, set
}

// lookupInherited is what a placeholder sees in dotenv's pass.
func (h *Handover) lookupInherited(_ launch.Part, name string) (string, bool) {
	if value, _ := h.process.LookupEnv(name); !h.withholds(inherited, name, value) {
		return value, true
	}
	return "", true
}

func (h *Handover) expandAgain(part launch.Part, values map[string]string) {
	withheld := h.Withheld
	for key, value := range values {
		if !h.SecondPass.Dotenv {
			values[key] = h.Entry.Dialect.Fill(value, part, h.lookup)
			continue
		}
		pieces := strings.Split(value, `\$`)
		for i, piece := range pieces {
			pieces[i] = h.Entry.Dialect.Fill(piece, part, h.lookupInherited)
		}
		values[key] = strings.Join(pieces, "$")
	}
	h.Withheld = withheld // a name met only now was part of a value, so it is never shown
}

// Environ is the environment of a local server. Of two equal names the first
// counts, as in a Machine.
func (h *Handover) Environ() []string {
	own := slices.Concat(h.process.Environ, pairs(h.Adds))
	if h.settings.EnvFile != nil && h.EntryEnvFile {
		own = append(pairs(h.settings.EnvFile()), own...)
	}
	if h.FolderVariable != "" {
		own = slices.Insert(own, 0, h.FolderVariable+"="+h.process.Dir)
	}
	environ, seen := pairs(h.Entry.Env), map[string]bool{}
	for _, pair := range own {
		name, value, _ := strings.Cut(pair, "=")
		if seen[name] {
			continue
		}
		if seen[name] = true; h.AbsolutePaths[name] {
			value = h.process.Abs(value)
		}
		if !h.withholds(inherited, name, value) {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

func pairs(variables map[string]string) (environ []string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		environ = append(environ, name+"="+variables[name])
	}
	return environ
}
