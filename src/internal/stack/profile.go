package stack

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/machine"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

// profileFile is another plugin's summary of the stack. It is further evidence,
// and is read even when git ignores it.
const profileFile = ".claude/pilot/stack-profile.json"

func (s *scan) readProfile() source.Node {
	m := &manifest{path: filepath.Join(s.root, profileFile)}
	var profile source.Node
	var err error
	if m.content, err = readText(m.path); err == nil {
		profile, err = m.json()
	}
	s.warnings.Note(m.path, err)
	return profile
}

// profileProjects returns the .NET projects that the profile names and the walk
// left out.
func (s *scan) profileProjects(profile source.Node, walked []string) []string {
	var files []string
	for _, project := range profile.Get("dotnet", "projects").Items() {
		given := project.Get("path")
		absolute := filepath.FromSlash(strings.ReplaceAll(given.Text(), `\`, "/"))
		if !filepath.IsAbs(absolute) {
			absolute = filepath.Join(s.root, absolute)
		}
		relative, inside := machine.Within(s.root, absolute)
		file := filepath.ToSlash(relative)
		switch {
		case !strings.HasSuffix(strings.ToLower(path.Ext(absolute)), "proj"), slices.Contains(walked, file):
		case !inside:
			s.warnings = append(s.warnings, given.Problemf("this project lies outside the repository, so it was not read").Advise("correct its path"))
		case exists(absolute):
			files = append(files, file)
		}
	}
	return files
}

func (s *scan) recordProfile(profile source.Node) {
	note := func(holds bool, technology, signal string) {
		if holds {
			s.found.add(technology, Evidence{profileFile, signal, Medium})
		}
	}
	shown := func(technology string) bool { return len(s.found[technology]) > 0 }
	onlyAnotherDatabase := !shown("sqlserver") && (shown("postgres") || shown("mysql") || shown("sqlite"))
	azure := profile.Get("azure")

	note(profile.Get("angular").IsObject(), "angular", "angular")
	note(profile.Get("dotnet").IsObject(), "dotnet", "dotnet")
	note(profile.Get("sql").IsObject() && !onlyAnotherDatabase, "sqlserver", "sql")
	note(azure.Get("githubActionsAzure").IsTrue(), "github", "azure.githubActionsAzure")
	for _, member := range azure.Members() {
		value, isBool := member.Bool()
		note(member.Name != "dockerfiles" && !member.IsNull() && (value || !isBool), "azure", text.Name("azure."+member.Name))
	}
}
