package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/text"
	"capscout/src/internal/toolset"
)

// The rules about what happened when a server was started.

func (a Audit) probeCommand(server inventory.Server) diag.Command {
	return a.Caller.Run("doctor").On(server.Name).With("--probe").For(a.Host.ID)
}

func (a Audit) failed(server inventory.Server) []hit {
	start := a.Tools().Failed(server)
	h := hitFor(start.Flaw(server))
	when := start.At.Local().Format(time.DateOnly + " 15:04")
	switch {
	case start.Witness == toolset.Nothing:
		return nil
	case start.Mended:
		return []hit{{cause: "It failed in this session, but a probe has started it since", severity: Info, remedy: diag.Remedy{Advice: "Reconnect it in /mcp."}}}
	case start.Kind == inventory.WantsSignIn && start.Witness == toolset.ThisProbe:
		return nil // notProbed has it, as the host may be signed in
	case start.Witness == toolset.ThisProbe:
		return []hit{h}
	case start.Witness == toolset.ThisSession:
		h.cause = "It failed in this session: " + start.Cause
	case start.Witness == toolset.Earlier:
		h.cause = "Its last start failed (" + when + "): " + start.Cause
	default:
		h.cause = "The log of " + a.Host.Title + " shows that its last start failed (" + when + "): " + start.Cause
	}
	if !h.fixable {
		h.remedy = diag.Remedy{Advice: h.remedy.Advice + " To check, run", Command: a.probeCommand(server)}
	}
	if start.Kind == inventory.Unexplained && start.Log != "" {
		h.remedy.Advice = "Its own words, which may hold secrets, are in " + a.Machine.Display(start.Log) + ". To learn more, run"
	}
	if start.Witness == toolset.HostLog || start.Kind == inventory.WantsSignIn {
		h.severity = Warning
	}
	return []hit{h}
}

// withoutRepeats leaves out a failed start that another finding explains, and
// makes that finding as severe.
func (a Audit) withoutRepeats(server inventory.Server, findings []Finding) []Finding {
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Rule == toolset.FailedRule })
	if i < 0 || len(findings) == 1 {
		return findings
	}
	kind := a.Tools().Failed(server).Kind
	same := slices.IndexFunc(findings, func(f Finding) bool {
		if kind == inventory.NoValue {
			return f.Rule == "missing-env"
		}
		stops := f.Severity == Error && !text.Listed("failed malicious vulnerable drift inline-secret hidden-text", f.Rule)
		return stops && (kind == inventory.InLine || kind == inventory.Unexplained)
	})
	if same < 0 {
		return findings
	}
	if findings[i].Severity == Error {
		findings[same].Severity = Error
	}
	return slices.Delete(findings, i, i+1)
}

func (a Audit) notProbed(server inventory.Server) []hit {
	if !a.Probing || server.State == inventory.Shadowed {
		return nil
	}
	set := a.Tools().Probed(server)
	switch {
	case !server.State.Usable() && len(a.Names) > 0:
		return []hit{found("It was not probed, as it is %s", server.State).advise("Have " + a.Host.Title + " load it, and probe it again.")}
	case !server.State.Usable():
		return nil
	case set.Failure.Kind == inventory.WantsSignIn:
		return []hit{found("%s, which the probe never starts, so its tools were not checked", text.Capitalise(set.Failure.Cause)).advise("If you have not yet, " + set.Failure.Advice + ".")}
	case set.Connection != "":
		return nil
	}
	h := found("%s", text.Capitalise(cmp.Or(set.Failure.Cause, "not probed unless named: it awaits approval")))
	if set.Alias == "" || !set.Remedy.IsZero() {
		h.remedy.Command = a.probeCommand(server)
		return []hit{h}
	}
	return []hit{h.advise(text.Capitalise(cmp.Or(set.Failure.Advice, "look at its state in "+a.Host.Title)) + ".")}
}

// longestPortableName is the limit of several model APIs on a tool's name.
const longestPortableName = 64

func (a Audit) droppedTools(server inventory.Server) (hits []hit) {
	set, c := a.Tools().Probed(server), a.Host.Client
	set.Tools = slices.Clone(set.Tools)
	a.Host.ToolNames.Assign([]inventory.Toolset{set})
	dropped := map[string][]string{}
	var long []string
	for _, tool := range set.Tools {
		switch why := tool.Oddities & c.Drops; {
		case tool.Oddities&c.Voids != 0 && tool.Oddities&c.Drops == 0:
			h := found("%s loads none of its tools, because of %s: %s", a.Host.Title, text.Mention(tool.Name), tool.Oddities&c.Voids)
			h.severity = Error
			return []hit{h.advise("Update the server, or have its author correct that schema.")}
		case why != 0:
			dropped[why.String()] = append(dropped[why.String()], tool.Name)
		case tool.Called == "":
			const why = "its name, with the server's, is too long or is spelled like another's"
			dropped[why] = append(dropped[why], tool.Name)
		case c.SendsLongNames && len(tool.Called) > longestPortableName:
			long = append(long, tool.Name)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(dropped)) {
		hits = append(hits, found("%s leaves out %s (%s): %s", a.Host.Title, text.Count(len(dropped[why]), "tool"), text.SomeAs(text.Mention, dropped[why], 3), why).
			advise("Update the server, or have its author correct that; for a long name, give the server a shorter one."))
	}
	if len(long) > 0 {
		h := found("With the server's name, %s gets a name of over %d characters, which some model APIs refuse", text.SomeAs(text.Mention, long, 3), longestPortableName)
		h.severity = Info
		hits = append(hits, h.advise("If requests fail, give the server a shorter name."))
	}
	return append(hits, a.tooManyTools(server)...)
}

// tooManyTools counts what the probed servers offer after the host's filters, and
// reports it once, on the server that offers most.
func (a Audit) tooManyTools(server inventory.Server) []hit {
	c := a.Host.Client
	if c.MostTools == 0 || len(a.Tools().Probed(server).Tools) == 0 {
		return nil
	}
	total, largest := a.Tools().CountProbed()
	if total <= c.MostTools || largest.Alias != server.Name {
		return nil
	}
	return []hit{found("The probed servers offer %d tools, %d of them from this one. The model API of %s takes at most %d, its own tools included, so requests can fail", total, len(largest.Tools), a.Host.Title, c.MostTools).
		advise(c.FewerTools + ", or switch some servers off.")}
}

func (a Audit) stdoutText(server inventory.Server) []hit {
	if lines := a.Tools().Probed(server).Noise; lines > 0 && a.Host.Client.MindsNoise {
		return []hit{found("It prints %s on stdout that %s cannot read as JSON-RPC, and shows errors for", text.Count(lines, "line"), a.Host.Title).advise("Have it log to stderr.")}
	}
	return nil
}

func (a Audit) toolsChanged(server inventory.Server) []hit {
	if a.Tools().Probed(server).Definitions == nil {
		return nil
	}
	if changes := a.Tools().Changes(server); changes != "" {
		h := found("Since its tools were first seen or accepted, it has %s", changes)
		h.remedy = diag.Remedy{Advice: "Read them with `" + a.Caller.Run("tools").On(server.Name).For(a.Host.ID).String() + "`, and if they are sound run", Command: a.edit("accept", server).Command}
		return []hit{h}
	}
	return nil
}

func (a Audit) hiddenText(server inventory.Server) []hit {
	var tools []string
	for name, definition := range a.Tools().Probed(server).Definitions {
		if definition.Hidden != 0 {
			tools = append(tools, fmt.Sprintf("%s (%U)", text.Mention(name), definition.Hidden))
		}
	}
	if slices.Sort(tools); len(tools) == 0 {
		return nil
	}
	return []hit{found("The definition of %s holds invisible characters, which the model reads and you do not", text.SomeAs(text.Printable, tools, 5)).
		advise("They can hide instructions. Ask the server's author, and switch it off until you know.")}
}
