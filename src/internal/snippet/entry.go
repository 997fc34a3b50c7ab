package snippet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"capscout/src/internal/host/scan"
	"capscout/src/internal/launch"
	"capscout/src/internal/secret"
	"capscout/src/internal/source"
	"capscout/src/internal/text"
)

func isWrapper(key string) bool {
	key = text.Letters(key)
	return strings.Contains(key, "mcp") || strings.HasSuffix(key, "servers") || key == "extensions"
}

// targetOf returns the meaning of the key that makes an object an entry: command or url.
func targetOf(object source.Node) string {
	for _, m := range object.Members() {
		switch meaning := forms().Keys.meaning(m.Name); {
		case meaning == "command" && m.Name != "path" && (!m.IsObject() || m.Get("path").Exists()):
			return "command"
		case (meaning == "url" || meaning == "httpUrl") && m.IsString():
			return "url"
		case meaning == "type" && targetOf(m.Node) != "":
			return "command"
		}
	}
	return ""
}

// findEntries adds each server in a document. keys lead to the node. The
// arguments of a tool's call, which READMEs also show, often have a url too.
func (r *reader) findEntries(node source.Node, keys []string, inputs map[string]source.Node, lineOf func(source.Node) int) {
	if !node.IsObject() && !node.IsArray() || r.isFull() {
		return
	}
	r.work++
	wrapped := slices.ContainsFunc(keys[:max(len(keys)-1, 0)], isWrapper)
	if target := targetOf(node); target != "" && (wrapped || len(keys) < 2 || isWrapper(keys[len(keys)-1])) && !slices.Contains(keys, "arguments") {
		d, form := newDraft(""), otherHosts
		if d.inputs = inputs; len(keys) > 0 && !text.Listed("mcp mcpservers servers server", text.Letters(keys[len(keys)-1])) {
			d.name = keys[len(keys)-1]
		}
		err := d.readEntry(node)
		if len(keys) == 2 && keys[0] == "mcpServers" {
			form = claudeEntry
		} else if !wrapped && (err != nil || target == "url" && d.kind == "") { // it may as well be some other JSON
			form = looseEntry
		}
		r.add(candidate{draft: d, line: lineOf(node), form: form, err: err})
		return
	}
	if node.Get("inputs").Exists() {
		inputs = inputsOf(node)
	}
	members := node.Members()
	for _, item := range node.Items() {
		members = append(members, source.Member{Node: item})
	}
	for _, m := range members {
		r.findEntries(m.Node, append(slices.Clip(keys), m.Name), inputs, lineOf)
	}
}

func inputsOf(object source.Node) map[string]source.Node {
	inputs := map[string]source.Node{}
	for _, input := range object.Get("inputs").Items() {
		inputs[input.Get("id").Text()] = input
	}
	return inputs
}

// readEntry reads an entry in any host's keys.
func (d *draft) readEntry(entry source.Node) (err error) {
	members := entry.Members()
	if len(members) > maxValues {
		return refuse(fmt.Sprintf("the entry is past the limit of %d keys", maxValues), "shorten it")
	}
	for _, m := range members {
		err = cmp.Or(err, d.readKey(m, entry))
	}
	return err
}

func (d *draft) readKey(m source.Member, entry source.Node) error {
	meaning, value := forms().Keys.meaning(m.Name), scalar(m.Node)
	isEmpty := m.IsNull() || text.Listed(`"" [] {} false`, m.Compact())
	switch {
	case meaning == "enabled" && value == "false", meaning == "disabled" && value == "true":
		return refuse(fmt.Sprintf("the server is switched off by %s", shown(m.Name)), "take that key out to add it")
	case meaning == "allowed" && value != "*" && !m.Contains("*") && !m.IsNull(), meaning == "denied" && !isEmpty:
		return refuse(fmt.Sprintf("%s limits the server's tools, and without it all would be offered", shown(m.Name)), "take that key out, and deny tools in the host's permissions")
	case meaning == "envFile" && !isEmpty:
		return refuse("envFile is not read by every host, and the server would lack its variables", "name them in env instead")
	case text.Listed("harmless enabled disabled allowed denied", meaning):
		d.dropped = append(d.dropped, shown(m.Name))
	case isEmpty, m.Name == "inputs", meaning == "" && strings.ContainsAny(m.Name[:min(1, len(m.Name))], "_/$#."):
	case meaning == "":
		return refuse(fmt.Sprintf("the key %s is unknown, and the server may need it", shown(m.Name)), "take it out to add the server without it")
	case (meaning == "command" || meaning == "type") && m.IsObject(): // as Zed and Continue nest them
		return d.readEntry(m.Node)
	case text.Listed("env headers headerVariables passed oauth scopes command args", meaning):
		return d.readCollection(meaning, m)
	case value == "":
		return wrongType(m)
	default:
		return d.readScalar(meaning, m, entry)
	}
	return nil
}

func wrongType(m source.Member) error {
	return refuse(fmt.Sprintf("the value of %s is of the wrong kind", shown(m.Name)), "copy it again from the README")
}

// scalar returns a string, a number or a switch as text.
func scalar(n source.Node) string {
	if n.IsString() || n.IsNull() || n.IsObject() || n.IsArray() {
		return n.Text()
	}
	return n.Raw()
}

func (d *draft) readScalar(meaning string, m source.Member, entry source.Node) error {
	switch value := scalar(m.Node); meaning {
	case "name":
		d.name = cmp.Or(d.name, value)
	case "cwd":
		d.Cwd = value
	case "url":
		d.URL = cmp.Or(d.URL, strings.TrimSpace(value))
	case "httpUrl":
		d.URL, d.kind = strings.TrimSpace(value), "http"
	case "type":
		d.kind = value
	case "clientId":
		d.oauth.ClientID = value
	case "bearerVariable":
		return d.bindHeader("Authorization", "Bearer ", value, m)
	case "timeout", "timeoutSeconds":
		timeout, err := strconv.ParseFloat(value, 64)
		// Cline, Roo Code and Goose count in seconds, under the key that others use for milliseconds.
		isCline := entry.Get("autoApprove").Exists() || entry.Get("alwaysAllow").Exists() || entry.Get("disabled").Exists()
		if meaning == "timeoutSeconds" || timeout < 1000 || isCline && timeout <= 3600 {
			timeout *= 1000
			d.note("The timeout was taken to be in seconds.")
		}
		if d.Extra["timeout"] = strconv.Itoa(int(timeout)); err != nil || !(timeout >= 1 && timeout < 1<<31) {
			return wrongType(m)
		}
	default: // Claude Code's own
		if d.Extra[meaning] = m.Compact(); m.IsString() != (meaning == "headersHelper") || !m.IsString() && !m.IsTrue() {
			return wrongType(m)
		}
		if newDraft("").replaceStandIns(value, place{}) != value {
			return refuse("headersHelper holds a stand-in", "put the real command in its place")
		}
	}
	return nil
}

func (d *draft) bindHeader(header, prefix, variable string, m source.Member) error {
	if d.Headers[header] = prefix + launch.Braced.Placeholder(variable); !isVariable(variable) && !secret.IsStandIn("", variable) {
		return refuse(fmt.Sprintf("%s must name a variable, and not hold its value", shown(m.Name)), "put the name there")
	}
	return nil
}

func (d *draft) readCollection(meaning string, m source.Member) (err error) {
	var words []string
	for _, item := range scan.OneOrMany(m.Node) {
		if meaning == "passed" && item.IsObject() {
			item = item.Get("name")
		}
		words = append(words, scalar(item))
		if wantsObject := text.Listed("env headers headerVariables oauth", meaning); wantsObject != item.IsObject() || wantsObject && m.IsArray() || item.IsArray() {
			return wrongType(m)
		}
	}
	switch meaning {
	case "command":
		d.Command, d.Args = words[0], slices.Concat(words[1:], d.Args)
	case "args":
		if m.IsString() {
			words, err = splitWords("command " + m.Text())
			words = words[min(1, len(words)):]
		}
		d.Args = append(d.Args, words...)
	case "scopes":
		d.oauth.Scopes = strings.Join(words, " ")
	case "passed":
		if slices.ContainsFunc(words, func(name string) bool { _, given := d.Env[name]; return !given && !d.pass(name) }) {
			return wrongType(m)
		}
	default:
		for _, pair := range m.Members() {
			err = cmp.Or(err, d.readPair(meaning, pair, m))
		}
	}
	return err
}

// readPair reads one member of an entry's env, headers or oauth.
func (d *draft) readPair(meaning string, pair, m source.Member) error {
	switch value := scalar(pair.Node); {
	case pair.IsNull(), strings.HasPrefix(pair.Name, "//"), pair.Name == "...":
	case meaning == "oauth":
		return d.readOAuth(pair)
	case pair.IsObject() || pair.IsArray():
		return wrongType(m)
	case meaning == "env":
		d.Env[pair.Name] = value
	case meaning == "headers":
		d.Headers[pair.Name] = value
	default:
		return d.bindHeader(pair.Name, "", value, m)
	}
	return nil
}

func (d *draft) readOAuth(m source.Member) error {
	switch forms().OAuth.meaning(m.Name) {
	case "clientId":
		d.oauth.ClientID = scalar(m.Node)
	case "callbackPort":
		return d.oauth.setPort(scalar(m.Node))
	case "authServerMetadataUrl":
		d.oauth.MetadataURL = m.Text()
	case "scopes":
		return d.readCollection("scopes", m)
	case "":
		return refuse(fmt.Sprintf("the sign-in needs %s, which an entry cannot hold", shown(m.Name)), "add this server with the host's own command")
	}
	return nil
}
