package doctor

import (
	"cmp"

	"capscout/src/internal/inventory"
)

// The rules about who else can see a server's credentials and traffic.

func (a Audit) inlineSecret(server inventory.Server) []Finding {
	severity, revoke := Warning, ""
	if server.Scope == inventory.Project {
		severity, revoke = Error, " If the file was ever committed, revoke the credential."
	}
	var findings []Finding
	for _, site := range server.Launch.InlineSecrets() {
		fix := "Export it as a variable, and write " + placeholder(server, cmp.Or(site.Variable, "NAME")) + " in its place."
		if site.OnCommandLine {
			fix = "Export it as a variable, and pass that in the entry's env, under the name that the server documents."
		}
		findings = append(findings, finding("inline-secret", severity, server, fix+revoke, "A credential is written out in %s", site.Place)...)
	}
	return findings
}

func (a Audit) secretInArgs(server inventory.Server) []Finding {
	var findings []Finding
	for _, site := range server.Launch.SecretsInArgs() {
		findings = append(findings, finding("secret-in-args", Warning, server,
			"Pass it in the entry's env instead, under the name that the server documents.",
			"%s expands into %s, which every user of this machine can read in the process list", site.Variable, site.Place)...)
	}
	return findings
}

func (a Audit) insecureURL(server inventory.Server) []Finding {
	if !server.Launch.Unencrypted(a.environment()) {
		return nil
	}
	return finding("insecure-url", Warning, server, "Change the URL to https.",
		"It reaches %s without encryption, so its headers and data can be read and changed on the way", cmp.Or(server.URLHost, "another machine"))
}
