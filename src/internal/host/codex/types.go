package codex

import (
	"encoding/json"
	"slices"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

// mismatches checks a top-level key's value, as JSON, against the rows.
func (t table) mismatches(rows scan.Types, key string) []scan.Mismatch {
	var decoded any
	t[key].decode(&decoded)
	document, _ := json.Marshal(decoded) // nothing, for a number that JSON cannot say
	node, _ := source.ParseJSON("", document, source.Strict)
	return rows.Check(key, node)
}

// at returns the value at keys.
func (t table) at(keys ...string) value {
	found := t[keys[0]]
	for _, key := range keys[1:] {
		found = found.table()[key]
	}
	return found
}

// checkTypes reports each value of the wrong type. Codex looks only at the merged
// config, so one that a stronger file replaces does no harm.
func (r *reader) checkTypes(l layer) {
	for _, key := range l.keys() {
		if _, unread := types.Table("not-in-a-project").Row(key); unread && l.Scope == inventory.Project {
			continue
		}
		for _, found := range l.mismatches(types.Table("config"), key) {
			keys := found.Keys[:slices.Index(append(found.Keys, "[]"), "[]")]
			if len(keys) == 0 || !l.at(keys...).exists() {
				continue
			}
			problem := l.at(keys...).problemf("").With(found.Fault)
			if key == "mcp_servers" {
				problem = problem.About(keys[1])
			}
			if !l.active() {
				r.Warn(problem)
			} else if r.setting(keys...).Path() == l.Source {
				r.Stop(l.Source, problem)
			}
		}
	}
}

// roleFault says why Codex passes over an agent's file, if it does.
func roleFault(role table) diag.Fault {
	rows := types.Table("agent") + types.Table("config")
	for _, key := range role.keys() {
		if found := role.mismatches(rows, key); found != nil {
			return found[0].Fault
		}
	}
	return rows.Unknown(title, role.keys())
}
