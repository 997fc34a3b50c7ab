package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"capscout/src/internal/catalog"
	"capscout/src/internal/consent"
	"capscout/src/internal/diag"
	"capscout/src/internal/host"
	"capscout/src/internal/inventory"
	"capscout/src/internal/launch"
	"capscout/src/internal/lookup"
	"capscout/src/internal/machine"
	"capscout/src/internal/secret"
	"capscout/src/internal/snippet"
	"capscout/src/internal/splice"
	"capscout/src/internal/text"
)

// newServer is a server to add, from wherever it came.
type newServer struct {
	snippet.Server
	known   catalog.Server // its catalog entry, if it is that very one
	listing string         // its name in the MCP registry, if it is from there
}

func (e Editor) planAdd(plan *Plan, request Request) error {
	server, err := e.newServer(plan, request)
	if err != nil {
		return err
	}
	plan.Server = server.Name
	file, err := e.fileForNew(e.Host, request.Scope, server)
	if err != nil {
		return err
	}
	e.about(plan, file)
	if file.Scope != inventory.Project {
		server.Launch = server.Launch.Anchored(e.Machine)
	}
	if server.Launch, err = e.pin(plan, file, server.Launch, request); err != nil {
		return err
	}
	if server.known.ID == "" {
		e.describeUnknownServer(plan, server)
	}
	return e.addEntry(plan, file, server)
}

func (e Editor) newServer(plan *Plan, request Request) (server newServer, err error) {
	switch {
	case request.Given != nil:
		server.Server = *request.Given
	case request.isListed():
		server, err = e.listedServer(request)
	default:
		server.known, err = e.find(request.Server)
		server.Server = snippet.Server{Name: server.known.ID, Launch: server.known.Entry.Spec(), Scope: inventory.Project}
	}
	if err != nil {
		return server, err
	}
	for _, note := range server.Notes {
		plan.warnf("%s", note)
	}
	chosen := request.As
	if request.Given != nil && (request.From == "" || request.Server != server.Name) {
		chosen = cmp.Or(request.As, request.Server)
	}
	if server.known.ID == "" || chosen != "" {
		server.Name, err = nameFor(chosen, server.Name)
	}
	return server, err
}

func (e Editor) listedServer(request Request) (newServer, error) {
	name, version, _ := strings.Cut(request.Server, "@")
	if name == "" {
		return newServer{}, fmt.Errorf("that is a package, not a name in the MCP registry; give its line: %s", e.Caller.Run("add", "NAME", "--online", "--", "npx", "-y", "PACKAGE"))
	}
	listing, err := e.Lookup.Listing(name, version)
	if errors.Is(err, lookup.ErrOffline) {
		return newServer{}, fmt.Errorf("%s is a name for the MCP registry, which is asked only with --online: %s", text.Quote(name), request.Call(e.Caller).With("--online"))
	} else if err != nil {
		return newServer{}, err
	}
	server, err := snippet.FromListing(listing)
	return newServer{Server: server, listing: name}, err
}

// longestName leaves room for a tool's name in the 64 characters that models take for both.
const longestName = 48

// nameFor checks the name that the user chose, or else makes the one that came
// with the server fit for every host.
func nameFor(chosen, given string) (string, error) {
	name := cmp.Or(chosen, given)
	fit := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !text.ConsistsOf(string(r), "_-") }), "-")
	switch {
	case secret.Resembles(name), strings.Contains(name, "://"), strings.Contains(name, "="):
		return "", errors.New("the first word is the server's name, and this one looks like a value; put a short name first, as in add NAME URL")
	case fit == "":
		return "", errors.New("the server needs a name, of letters, digits, - and _; put one after add")
	case len(fit) > longestName:
		return "", fmt.Errorf("the name %s is longer than %d characters; choose a shorter one with --as", text.Quote(name), longestName)
	case chosen != "" && fit != chosen:
		return "", fmt.Errorf("a new server's name has only letters, digits, - and _, so that every host starts it; try %s", text.Quote(fit))
	}
	return fit, nil
}

// fileForNew reads the file that a server goes to: by default a private one.
func (e Editor) fileForNew(h *host.Host, scope inventory.Scope, server newServer) (configFile, error) {
	scope = cmp.Or(scope, server.Scope)
	at, err := e.newEntries(h, cmp.Or(scope, inventory.Local))
	if err != nil && scope == "" {
		at, err = e.newEntries(h, inventory.User)
	}
	if err != nil {
		return configFile{}, err
	}
	file, err := readFile(h, at)
	if err != nil && server.known.ID != "" && at.Syntax == splice.JSON && file.host.Dialect == launch.Braced {
		return file, fmt.Errorf("%w. Nothing was changed. Mend the file and try again, or paste this under %q: %s", err, strings.Join(file.Keys, "."), OneLine(server.Name, server.known.Entry))
	} else if err != nil {
		return file, fmt.Errorf("%w. Nothing was changed", err)
	}
	return file, nil
}

// addEntry plans a server in one file, and a place for each of its values.
func (e Editor) addEntry(plan *Plan, file configFile, server newServer) error {
	name, shared, values := server.Name, server.Launch, launch.Values{}
	var cannotShare error
	if server.known.ID == "" { // the catalog's values are public
		shared, values, cannotShare = server.Launch.Shareable(name)
	}
	private, err := e.copyOf(file, name)
	if err != nil {
		return err
	}
	holdsValues := (len(values) > 0 || cannotShare != nil) && e.canHoldValues(file.Location)
	entry := shared
	if site := server.Launch.ExpandedSecret(); site != "" {
		return fmt.Errorf("%s holds a secret with ${...} inside it, which the host would replace, and there is no way to escape that; export the value, and give only its variable", site)
	} else if holdsValues {
		entry = server.Launch
	} else if cannotShare != nil {
		return diag.Problemf(file.File, "others can see it, and %v", cannotShare).Advise("give that with -e or -H, or add the server to a private scope")
	}
	if entry, err = file.host.Writer.Import(entry); err != nil {
		return fmt.Errorf("%s cannot be added to %s: %w", text.Quote(name), file.host.Title, err)
	}
	e.showNew(plan, file, server, entry)
	needsCopy := len(values) > 0 && e.canHoldValues(private.at)
	if existing, taken := file.server(name); taken && existing.Launch.Fingerprint() != entry.Fingerprint() {
		return e.nameTaken(file, existing)
	} else if private.recorded && (!taken || len(values) > 0 && !maps.Equal(values, private.values)) {
		return diag.Problemf(private.file.File, "it has a private copy of %s already, which is never overwritten", text.Quote(name)).
			Advise("replace a value with %s, or end it with %s", e.Caller.Run("secret", "set").On(name, "VARIABLE"), e.onLocal(Remove, name))
	} else if taken && (!needsCopy || private.recorded) {
		plan.Unneeded = fmt.Sprintf("%s already has this exact entry for %s.", e.Machine.Display(file.File), name)
		plan.steps = append(plan.steps, step{file: file, name: name, after: entry.Fingerprint(), content: file.raw, approvals: []consent.Approval{companionApproval(server.known)}})
		return nil
	}
	if server.known.ID != "" {
		err = e.describeCatalogServer(plan, file, server.known)
	}
	if err = cmp.Or(err, e.checkAllowed(plan, file, server)); err != nil {
		return err
	}
	s, err := e.put(file, name, entry, companionApproval(server.known))
	s.holdsValues = holdsValues
	plan.steps = append(plan.steps, s)
	e.warnOfRivals(plan, file, name, server.known, server.Launch)
	e.offerSecretSet(plan, file, name, private)
	switch {
	case err != nil:
		return err
	case holdsValues:
		plan.rest(values.Names(), file.File)
	case needsCopy:
		err = e.putCopy(plan, file, name, entry, private, values)
	default:
		e.leaveToEnvironment(plan, values)
	}
	plan.warnOfCommandLine(shared, values)
	return err
}

func (e Editor) nameTaken(file configFile, existing inventory.Server) error {
	reach := func(action Action) diag.Command {
		command, _ := e.Reach(e.Caller.Run(string(action)).On(existing.Name).Or("/mcp-doctor", string(action)), existing)
		return command
	}
	return diag.ProblemAt(file.File, existing.Line, 0, "it already has a different entry named %s, which is never overwritten", text.Quote(existing.Name)).
		Advise("choose another name with --as, or upgrade or remove that one with %s", reach(Upgrade))
}

// leaveToEnvironment says that values have no private file to rest in.
func (e Editor) leaveToEnvironment(plan *Plan, values launch.Values) {
	plan.rest(values.Names(), "")
	unset := slices.DeleteFunc(values.Names(), func(name string) bool { return e.Machine.Setting(name) == values[name] })
	if len(unset) > 0 {
		plan.lose("the value of " + text.Some(unset, 4) + ", as git could see it in the file; export it")
		plan.Variables = append(plan.Variables, described(unset, nil)...)
	}
}

// offerSecretSet names the call that gives a new entry the values that it lacks.
func (e Editor) offerSecretSet(plan *Plan, file configFile, name string, private privateCopy) {
	lacks := slices.ContainsFunc(plan.Variables, func(v catalog.Variable) bool { return v.Required && e.Machine.Setting(v.Name) == "" })
	if !lacks || !e.canHoldValues(file.Location) && !e.canHoldValues(private.at) {
		return
	}
	caller := e.Caller
	if caller.InSession {
		caller = e.terminal()
	}
	plan.GiveValues = caller.Run("secret", "set").On(name).For(file.host.ID)
	if file.Scope != inventory.Project {
		plan.GiveValues = plan.GiveValues.With("--scope", string(file.Scope))
	}
}

// describeUnknownServer gives the plan what can be said of a server that is not
// the catalog's own entry.
func (e Editor) describeUnknownServer(plan *Plan, server newServer) {
	known, inCatalog := e.Catalog.Pinning(server.Name, server.Launch)
	plan.Variables = described(server.Launch.Lacks(machine.Machine{Environ: []string{"HOME=.", "PWD=."}}), slices.Concat(server.Variables, known.Variables))
	for _, variable := range server.Variables {
		if !variable.Required {
			plan.Variables = append(plan.Variables, variable)
		}
	}
	plan.Risk, plan.RiskNote = catalog.HighRisk, "Not in the catalog; it runs with your permissions."
	switch summary := server.Launch.Summary(); {
	case server.listing != "":
		plan.RiskNote = "Anyone can list a server in the MCP registry: a listing is no review."
	case inCatalog:
		plan.RiskNote = "Not the catalog's entry, which has safer defaults: add " + known.ID + "."
	case summary.Transport != launch.Stdio:
		plan.RiskNote = "Not in the catalog; its owner sees what is sent, and can change it."
	}
	if server.Launch.Summary().Transport == launch.Stdio && !server.Launch.CanStart(e.Machine) {
		plan.warnf("It will not start until %s is installed here.", cmp.Or(server.Launch.Summary().Program, "its program"))
	} else if target := server.Launch.MissingTarget(e.Machine); target != "" {
		plan.warnf("It will not start, as the %s that its command runs does not exist here.", target)
	}
	if server.Launch.Unencrypted(e.Machine) {
		plan.alarmf("Its URL is not https, so others can read what is sent.")
	}
}

// warnOfRivals names the servers that share a new entry's name or its job.
func (e Editor) warnOfRivals(plan *Plan, file configFile, name string, known catalog.Server, entry launch.Spec) {
	for _, other := range e.Consents.Join(e.configured(file.host)) {
		where := fmt.Sprintf("%s scope, %s", other.Scope, e.Machine.Display(other.Source))
		switch {
		case other.Name == name && other.Source == file.File && other.Scope == file.Scope: // the entry that is being replaced
		case other.Name == name && other.State != inventory.Ignored:
			plan.warnf("The name %s is also used elsewhere (%s). %s loads only one: managed, then local, then the nearest project file, then user.", text.Name(name), where, file.host.Title)
		case other.State.Usable() && (known.CoveredBy(other.Name, other.Launch) || other.Launch.Job(e.Machine) == entry.Job(e.Machine)):
			plan.warnf("This is already provided by %s (%s).", text.Name(other.Name), where)
		}
	}
}
