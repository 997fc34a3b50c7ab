//go:build e2e

// Package e2e tests capscout against the real hosts and real MCP servers, with
// a scripted model in place of the API. Run .ci/tools once, and then:
//
//	go test -tags e2e -count=1 -timeout 40m ./src/e2e
package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// pluginVariable hands the built plugin to the suite's second, isolated run.
const pluginVariable = "CAPSCOUT_E2E_PLUGIN"

var (
	checkoutDir string // the repository under test
	toolsDir    string // what .ci/tools installed
	pluginDir   string // a release tree for this platform alone, built once; never change it
)

func TestMain(m *testing.M) {
	code, err := runSuite(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		code = 1
	}
	os.Exit(code)
}

func runSuite(m *testing.M) (code int, err error) {
	if checkoutDir, err = filepath.Abs("../.."); err != nil {
		return 0, err
	}
	toolsDir = cmp.Or(os.Getenv("CAPSCOUT_E2E_TOOLS"),
		filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "capscout-e2e"))
	if _, err := os.Stat(filepath.Join(toolsDir, "npmrc")); err != nil {
		return 0, fmt.Errorf("the hosts and servers are not in %s; run .ci/tools", toolsDir)
	}
	if pluginDir = os.Getenv(pluginVariable); pluginDir != "" {
		return m.Run(), nil
	}

	scratch, err := os.MkdirTemp("", "capscout-plugin")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	pluginDir = filepath.Join(scratch, "capscout")
	build := exec.Command("go", "run", "./src/tools/release", "build", "--out", scratch, "--platform", runtime.GOOS+"-"+runtime.GOARCH)
	build.Dir = checkoutDir
	if output, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building the plugin: %w\n%s", err, output)
	}
	isolate := loopbackOnly()
	if isolate == nil {
		fmt.Fprintln(os.Stderr, "e2e: this machine allows no network namespace, so only their settings keep the hosts off the network")
		return m.Run(), nil
	}
	again := exec.Command(isolate[0], slices.Concat(isolate[1:], os.Args)...)
	again.Env = append(os.Environ(), pluginVariable+"="+pluginDir)
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	err = again.Run()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return failed.ExitCode(), nil
	}
	return 0, err
}

// loopbackOnly returns the words that run a command in a network namespace with
// nothing but loopback, or nil where there can be none.
func loopbackOnly() []string {
	enter := []string{"--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	for _, unshare := range [][]string{{"unshare"}, {"unshare", "--map-current-user", "--keep-caps"}} {
		words := slices.Concat(unshare, enter)
		if exec.Command(words[0], slices.Concat(words[1:], []string{"true"})...).Run() == nil {
			return words
		}
	}
	return nil
}
