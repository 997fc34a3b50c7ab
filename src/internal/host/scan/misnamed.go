package scan

import (
	"cmp"
	"path/filepath"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/source"
)

// NamedLikeASkill reports a file such as skill.md, SKILLS.md or skill.json.
func NamedLikeASkill(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return stem == "skill" || stem == "skills"
}

// describesItself reports a Markdown file with a description in its frontmatter.
func describesItself(path string) bool {
	if filepath.Ext(path) != ".md" {
		return false
	}
	front, _ := source.ReadFrontmatter(path) // one that cannot be read is no skill
	return front.Text("description") != ""
}

// Misnamed looks into a folder that has no SKILL.md for the file that its author
// meant as one, and says why that is not read.
func (r *Reader) Misnamed(folder string) (path string, reason diag.Fault) {
	for _, entry := range r.List(folder) {
		switch file := filepath.Join(folder, entry.Name()); {
		case entry.IsDir():
		case strings.EqualFold(entry.Name(), SkillFile):
			return file, diag.Fault{Cause: "the file must be called SKILL.md, in capitals", Advice: "rename it"}
		case NamedLikeASkill(entry.Name()):
			path = file
		case path == "" && describesItself(file):
			path = file
		}
	}
	return path, diag.Fault{Cause: "its folder has no SKILL.md", Advice: "put the instructions in a file of that name, with a name and a description in its frontmatter"}
}

// NotInAFolder is the reason given to a skill that is written as one file.
func NotInAFolder() diag.Fault {
	return diag.Fault{Cause: "a skill is a folder with a SKILL.md", Advice: "move the file into one, under that name"}
}

// misnamedSkills finds what was meant as a skill in a place, beside the skills found.
func (r *Reader) misnamedSkills(at Place, skills []Found) (found []Found) {
	used := map[string]bool{}
	for _, skill := range skills {
		top, _, _ := strings.Cut(skill.Relative, "/")
		used[top] = true
	}
	if used[SkillFile] || !Exists(at.Source) { // the place is itself a skill, and the rest is its material
		return nil
	}
	for _, entry := range r.List(at.Source) {
		path, reason := filepath.Join(at.Source, entry.Name()), NotInAFolder()
		if used[entry.Name()] || isHidden(entry.Name()) {
			continue
		}
		if entry.IsDir() {
			path, reason = r.Misnamed(path)
		} else if !describesItself(path) {
			continue
		}
		if path != "" {
			skill := Found{at, File{Path: path, Real: path, Relative: filepath.ToSlash(strings.TrimPrefix(path, at.Source)[1:])}}
			skill.Ignore(reason)
			found = append(found, skill)
		}
	}
	return found
}

// SkillName is what a skill is called when its header gives no name.
func (f Found) SkillName(written string) string {
	if f.Depth() == 0 && f.Relative != SkillFile {
		return cmp.Or(written, f.Stem())
	}
	return cmp.Or(written, filepath.Base(filepath.Dir(f.Path)))
}
