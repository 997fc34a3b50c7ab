package listing

import (
	"path"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/hosts"
	"capscout/src/internal/host/scan"
)

// reason says why a file is not loaded, and what would load it.
func (s *unloadedFiles) reason(kind Kind, file string) diag.Fault {
	if slices.ContainsFunc(s.plugins, func(folder string) bool { return isPartOf(folder, file) }) {
		if kind == Plugins {
			return diag.Fault{Cause: "a plugin's source, which loads only once it is installed"}
		}
		return diag.Fault{Cause: "part of a plugin's source, which loads only once it is installed"}
	}
	if s.Host == All {
		return diag.Fault{Cause: "no host reads this file from the start folder"}
	}
	h := hosts.Find(s.Host)
	place := map[Kind]string{Skills: h.Layout.Skills, Agents: h.Layout.Agents, Servers: h.Layout.Servers}[kind]
	folder, _, inRightPlace := strings.Cut("/"+file, "/"+place)
	folder = strings.TrimPrefix(folder, "/")
	switch {
	case place == "":
		return diag.Fault{Cause: h.Title + " reads no file in a project"}
	case kind == Skills && path.Base(file) != scan.SkillFile:
		return diag.Fault{Cause: "rename the file to " + scan.SkillFile + ", and keep its folder in " + place}
	case kind == Agents && path.Ext(file) == ".json":
		return diag.Fault{Cause: h.Title + " loads no agent from a JSON file", Advice: "write it in its own format, in " + place}
	case inRightPlace && folder == "":
		return diag.Fault{Cause: h.Title + " does not load this file as it stands", Advice: "it lies too deep, or the folder is not trusted"}
	case inRightPlace && kind == Skills && h.Layout.NestedSkills:
		return diag.Fault{Cause: h.Title + " loads it only once it starts in " + folder + " or works on files there"}
	case inRightPlace && h.App:
		return diag.Fault{Cause: h.Title + " reads this file only when " + folder + " is the open folder"}
	case inRightPlace:
		return diag.Fault{Cause: h.Title + " reads this file only when it starts in " + folder}
	}
	return diag.Fault{Cause: h.Title + " does not look here", Advice: "it reads a project's " + string(kind) + " from " + place}
}

// isPartOf reports whether file is where a plugin in folder keeps its parts.
func isPartOf(folder, file string) bool {
	rest, inside := strings.CutPrefix(file, folder+"/")
	first, _, _ := strings.Cut(rest, "/")
	return (inside || folder == ".") && (first == "skills" || first == "agents" || rest == ".mcp.json" || path.Base(rest) == "plugin.json")
}
