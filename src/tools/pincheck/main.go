// Command pincheck asks the npm client about each npm pin in the server catalog.
// It lists newer releases, and exits 1 if a pin is missing or deprecated.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/tidwall/gjson"

	"capscout/src/internal/catalog"
	"capscout/src/internal/pkgref"
	"capscout/src/internal/text"
)

// view returns what `npm view SPEC --json` prints.
type view func(spec string) ([]byte, error)

func main() {
	servers, _ := catalog.LoadServers("") // the catalog's tests report its problems
	if !checkPins(os.Stdout, servers, npmView) {
		os.Exit(1)
	}
}

func npmView(spec string) ([]byte, error) {
	output, err := exec.Command("npm", "view", spec, "--json").Output()
	if _, exited := errors.AsType[*exec.ExitError](err); exited && json.Valid(output) {
		return output, nil // the JSON gives the reason
	}
	return output, err
}

func checkPins(out io.Writer, servers catalog.Servers, ask view) (sound bool) {
	sound = true
	var asked []string
	for _, server := range servers {
		for _, pin := range server.Pins() {
			spec := pin.Name + "@" + pin.Version
			if pin.Ecosystem != pkgref.NPM || slices.Contains(asked, spec) {
				continue
			}
			asked = append(asked, spec)
			verdict, err := checkPin(spec, pin.Version, ask)
			if err != nil {
				verdict, sound = "FAIL: "+err.Error(), false
			}
			_, _ = fmt.Fprintf(out, "%-44s %s\n", spec, text.Plain(verdict))
		}
	}
	return sound
}

func checkPin(spec, version string, ask view) (string, error) {
	pinned, err := semver.StrictNewVersion(version)
	if err != nil {
		return "", err
	}
	output, err := ask(spec)
	if err != nil {
		return "", fmt.Errorf("npm view: %w", err)
	}
	release := gjson.ParseBytes(output)
	if release.IsArray() { // newer clients wrap even a single match
		release = release.Get("0")
	}
	if release.Get("version").Str != version {
		return "", fmt.Errorf("not served (%s)", release.Get("error.code"))
	}
	if notice := release.Get("deprecated").Str; notice != "" {
		return "", fmt.Errorf("deprecated: %s", notice)
	}
	if newer := newerReleases(pinned, release.Get("versions").Array()); len(newer) > 0 {
		return "newer: " + strings.Join(newer, ", "), nil
	}
	return "newest", nil
}

// newerReleases leaves out pre-releases, and puts the newest first.
func newerReleases(pinned *semver.Version, published []gjson.Result) []string {
	var newer []*semver.Version
	for _, item := range published {
		if version, err := semver.StrictNewVersion(item.Str); err == nil && version.Prerelease() == "" && version.GreaterThan(pinned) {
			newer = append(newer, version)
		}
	}
	slices.SortFunc(newer, func(a, b *semver.Version) int { return b.Compare(a) })
	names := make([]string, len(newer))
	for i, version := range newer {
		names[i] = version.String()
	}
	return names
}
