package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"capscout/src/internal/diag"
	"capscout/src/internal/host/scan"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
)

const (
	skillDepth   = 6
	maxSkillName = 64
	builtInDir   = ".system"
)

// skills keeps two of one name, as Codex does. A project's need no trust.
func (r *reader) skills(plugins []scan.Bundle) []inventory.Component {
	files := r.Skills(scan.Reach{Depth: skillDepth, Nested: true}, r.skillPlaces(plugins)...)
	files = slices.DeleteFunc(files, func(f scan.Found) bool { return strings.HasPrefix(f.Relative, builtInDir+"/") })
	prefixes := scan.Prefixes(plugins)
	realPaths := map[string]string{}
	for i, file := range files {
		if file.Linked {
			files[i].Ignore(diag.Fault{Cause: "Codex skips a SKILL.md that is a link", Advice: "link the skill's folder instead"})
		}
		realPaths[file.Path] = file.Real
	}
	skills := r.Markdown(files, judgeSkill)
	rules := r.skillRules()
	for i := range skills {
		skill := &skills[i]
		if skill.Plugin != "" {
			skill.Name = prefixes[skill.Plugin] + skill.Name
		} else {
			skill.Name = r.prefixIn(filepath.Dir(realPaths[skill.Source]), prefixes) + skill.Name
		}
		r.applyRules(rules, skill, realPaths[skill.Source])
	}
	return skills
}

func (r *reader) skillPlaces(plugins []scan.Bundle) []scan.Place {
	var places []scan.Place
	for _, dir := range r.chain {
		if dir != r.Home {
			places = append(places, r.Place(inventory.Project, filepath.Join(dir, ".codex")), r.Place(inventory.Project, filepath.Join(dir, ".agents")))
		}
	}
	places = append(places, r.Place(inventory.User, r.home), r.Place(inventory.User, r.InHome(".agents")), r.Place(inventory.Managed, r.system))
	builtIn := r.Place(inventory.Managed, scan.Under(r.home, "skills", builtInDir))
	if bundled := r.setting("skills", "bundled", "enabled"); bundled.isFalse() {
		builtIn.Mark(inventory.Disabled, r.SwitchedOff(bundled))
	}
	places = append(scan.Below(places, "skills"), builtIn)
	for _, b := range plugins {
		// On install, Codex turns the commands that it can into skills.
		places = append(append(places, b.Places("skills")...), scan.PartOf(b.Plugin, ".codex-plugin", "migrated-command-skills"))
	}
	return places
}

func judgeSkill(file scan.Found, front source.Frontmatter) (name string, fault diag.Fault) {
	name = file.SkillName(strings.Join(strings.Fields(front.Text("name")), " "))
	if front.Form == source.Loose && strings.Contains(front.Header(), "\n\t") { // it mends only values
		fault = scan.StrictHeaderFault(front)
	}
	return name, cmp.Or(scan.MarkFault(front), scan.HeaderFault(front), fault, scan.Repeats(front, "name", "description", "metadata"),
		types.Table("skill").Header(front), scan.Lacks(front, "description"), scan.TooLong("name", name, maxSkillName))
}

// prefixIn returns what the nearest plugin manifest in or above dir puts before
// a skill's name, whether or not that plugin is installed.
func (r *reader) prefixIn(dir string, known map[string]string) string {
	prefix, seen := known[dir]
	if seen {
		return prefix
	}
	b := scan.Bundle{Plugin: inventory.Plugin{Item: inventory.Item{Name: filepath.Base(dir)}, Root: dir}}
	if r.Open(&b, manifests(dir)...) {
		prefix = b.Prefix()
	} else if parent := filepath.Dir(dir); parent != dir {
		prefix = r.prefixIn(parent, known)
	}
	known[dir] = prefix
	return prefix
}

// skillRule is one [[skills.config]] table. Only the user's config has a say.
type skillRule struct {
	Name, Path string
	Enabled    bool
}

func (r *reader) skillRules() (rules []skillRule) {
	user := r.layers[slices.IndexFunc(r.layers, func(l layer) bool { return l.Scope == inventory.User })]
	user.table["skills"].table()["config"].decode(&rules)
	for i, rule := range rules {
		rules[i].Path = scan.RealPath(r.Resolve(r.home, rule.Path))
	}
	return rules
}

func (r *reader) applyRules(rules []skillRule, skill *inventory.Component, realPath string) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name != skill.Name && rule.Path != realPath {
			continue
		}
		if !rule.Enabled {
			skill.Mark(inventory.Disabled, diag.Fault{Cause: "skills.config in " + r.Display(filepath.Join(r.home, "config.toml")) + " switches it off"})
		}
		return
	}
}
