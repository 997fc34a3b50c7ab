package doctor

import (
	"cmp"

	"capscout/src/internal/inventory"
)

// The rules about who else can see a server's credentials and traffic.

func (a Audit) inlineSecret(server inventory.Server) []hit {
	severity, revoke := Warning, ""
	if server.Scope == inventory.Project {
		severity, revoke = Error, " If the file was ever committed, revoke the credential."
	}
	var hits []hit
	for _, site := range server.Launch.InlineSecrets() {
		fix := "Export it as a variable, and write " + a.placeholder(cmp.Or(site.Variable, "NAME")) + " in its place."
		if site.OnCommandLine {
			fix = "Export it as a variable, and pass that in the entry's env, under the name that the server documents."
		}
		hits = append(hits, hit{cause: "A credential is written out in " + site.Place, severity: severity}.advise(fix+revoke))
	}
	return hits
}

func (a Audit) secretInArgs(server inventory.Server) []hit {
	var hits []hit
	for _, site := range server.Launch.SecretsInArgs() {
		hits = append(hits, found("%s expands into %s, which every user of this machine can read in the process list", site.Variable, site.Place).
			advise("Pass it in the entry's env instead, under the name that the server documents."))
	}
	return hits
}

func (a Audit) insecureURL(server inventory.Server) []hit {
	if !server.Launch.Unencrypted(a.environment()) {
		return nil
	}
	return []hit{found("It reaches %s without encryption, so its headers and data can be read and changed on the way", cmp.Or(server.URLHost, "another machine")).
		advise("Change the URL to https.")}
}
