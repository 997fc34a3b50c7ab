package lookup

import (
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

// npm runs a command that answers in JSON. Its cache is new each time, since npm
// passes off a cached answer as fresh when the registry is down.
func (v *visit) npm(args ...string) (gjson.Result, error) {
	stdout, _, err := v.run("npm", nil, append(args, "--json", "--cache=cache", "--workspaces=false", "--no-update-notifier",
		"--fetch-retries=2", "--fetch-retry-mintimeout=250", "--fetch-retry-maxtimeout=1000")...)
	if gap, isGap := errors.AsType[Gap](err); isGap {
		return gjson.Result{}, gap
	}
	root := parseJSON(stdout)
	switch code := root.Get("error.code").Str; {
	case err == nil && (root.IsObject() || root.IsArray()):
		return root, nil
	case code == "E404":
		return root, errUnpublished
	case err != nil && len(code) <= 40 && text.ConsistsOf(code, "_"):
		return root, Gap{Cause: "npm failed with " + code, Advice: "check the network and npm's settings, or " + tryLater}
	}
	return root, npmNonsense()
}

func npmNonsense() Gap {
	return Gap{Cause: "npm gave an answer that cannot be read", Advice: "check npm's registry setting, or " + tryLater}
}

// readNPMConfig returns the user's own registry and @SCOPE:registry settings.
func (v *visit) readNPMConfig() (map[string]string, error) {
	root, err := v.npm("config", "list")
	config := map[string]string{}
	for key, value := range root.Map() {
		if strings.HasSuffix(key, "registry") {
			config[key] = registryAddress(value.Str)
		}
	}
	return config, err
}

// readNPM asks for one release, whose answer also lists the others and their dates.
func (in *inquiry) readNPM() (history, error) {
	first := "latest"
	if in.pkg.Exact() && in.goal == inspect {
		first = strings.TrimLeft(in.pkg.Version, "=v")
	}
	root, err := in.npm("view", in.pkg.Name+"@"+first)
	if err != nil {
		return history{}, err
	}
	if root.IsArray() { // from npm 12
		root = root.Get("0")
	}
	h, byVersion := in.npmHistory(root)
	read := map[*Release]bool{}
	note := func(manifests gjson.Result) {
		for _, manifest := range manifests.Array() {
			if r := byVersion[manifest.Get("version").Str]; r != nil && !read[r] {
				read[r] = true
				r.readManifest(manifest)
			}
		}
	}
	if note(root); len(read) == 0 {
		return history{}, npmNonsense()
	}
	h.complete = func(r *Release) error {
		if read[r] {
			return nil
		}
		wanted := r.Version
		if in.isStable(r) {
			wanted = "x" // every stable release, in a spelling that Windows' shell leaves alone
		}
		manifests, err := in.npm("view", in.pkg.Name+"@"+wanted, "name", "version", "deprecated", "repository", "scripts")
		if note(manifests); err == nil && !read[r] {
			return npmNonsense()
		}
		return err
	}
	return h, nil
}

// npmHistory reads the versions, dates and tags that come with any one release.
func (in *inquiry) npmHistory(root gjson.Result) (history, map[string]*Release) {
	h, byVersion, dates := history{named: map[string]*Release{}}, map[string]*Release{}, root.Get("time").Map()
	for _, version := range root.Get("versions").Array() {
		if in.pkg.At(version.Str).Exact() {
			r := &Release{Version: version.Str, Published: parseDate(dates[version.Str].Str)}
			h.releases, byVersion[r.Version] = append(h.releases, r), r
		}
	}
	for tag, version := range root.Get("dist-tags").Map() {
		if r := byVersion[version.Str]; r != nil && tag == "latest" {
			h.usual, h.ceiling = r, r.Version
		} else if r != nil && tag != "" {
			h.named[tag] = r
		}
	}
	return h, byVersion
}

func (r *Release) readManifest(manifest gjson.Result) {
	link := manifest.Get("repository")
	if link.IsObject() {
		link = link.Get("url")
	}
	r.Repository = repositoryName(link.Str)
	if words := manifest.Get("deprecated"); words.Str != "" || words.Type == gjson.True {
		r.Deprecated = notice(words.Str)
	}
	for _, script := range []string{"preinstall", "install", "postinstall"} {
		if manifest.Get("scripts."+script).Str != "" {
			r.Scripts = append(r.Scripts, script)
		}
	}
}

// parseDate returns the zero time for a date that is missing or cannot be read.
func parseDate(written string) time.Time {
	date, _ := time.Parse(time.RFC3339, written)
	return date.UTC().Truncate(time.Second)
}

func scopeOf(pkg pkgref.Package) string {
	if scope, _, scoped := strings.Cut(strings.ToLower(pkg.Name), "/"); scoped && pkg.Ecosystem == pkgref.NPM {
		return scope
	}
	return ""
}
