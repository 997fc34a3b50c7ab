package toolset

import (
	"strings"
	"time"

	"capscout/src/internal/diag"
	"capscout/src/internal/inventory"
	"capscout/src/internal/source"
	"capscout/src/internal/store"
	"capscout/src/internal/text"
)

// ExportName is the file in which other plugins find the tools.
const ExportName = "mcp-inventory.json"

// Export is mcp-inventory.json.
type Export struct {
	store.Format
	CapturedAt string           `json:"captured_at"`
	Aggregator string           `json:"aggregator,omitempty"`
	Servers    []exportedServer `json:"servers"`
}

type exportedServer struct {
	inventory.Toolset
	Tools        []string          `json:"tools"` // in place of the Toolset's
	Descriptions map[string]string `json:"descriptions,omitempty"`
}

// NewExport lists the tools under the names that the model calls them by.
func NewExport(now time.Time, aggregator string, sets []inventory.Toolset) *Export {
	export := store.Stamp(&Export{CapturedAt: now.Format(time.DateOnly), Aggregator: aggregator, Servers: []exportedServer{}})
	for _, set := range sets {
		server := exportedServer{Toolset: set, Tools: []string{}, Descriptions: map[string]string{}}
		for _, tool := range set.Tools {
			name := inventory.QualifiedTool(set.Alias, tool.Name)
			server.Tools = append(server.Tools, name)
			if tool.Description != "" {
				server.Descriptions[name] = tool.Description
			}
		}
		export.Servers = append(export.Servers, server)
	}
	return export
}

// ReadExport reads a file laid out as mcp-inventory.json, whoever wrote it. Its
// tool names may be bare or qualified, and come back bare.
func ReadExport(path string) ([]inventory.Toolset, error) {
	raw, err := source.Bytes(path)
	if diag.Absent(err) {
		return nil, diag.Problemf(path, "does not exist").Advise("name a file laid out as %s", ExportName)
	}
	if err != nil {
		return nil, err
	}
	if err := store.RefuseNewer(path, raw, Export{}.Version()); err != nil {
		return nil, err
	}
	root, err := source.ParseJSON(path, raw, source.JSONC|source.UTF16)
	if err != nil {
		return nil, err
	}
	fields := root.Fields()
	if !fields["servers"].IsArray() {
		return nil, diag.Problemf(path, `has no "servers" array`).Advise(`write {"servers": [{"alias": "NAME", "tools": ["TOOL"]}]}`)
	}
	sets := []inventory.Toolset{}
	for _, server := range fields["servers"].Items() {
		set, err := readExported(server)
		if err != nil {
			return nil, err
		}
		set.Aggregator = set.Alias == fields["aggregator"].Text()
		sets = append(sets, set)
	}
	return sets, nil
}

func readExported(server source.Node) (inventory.Toolset, error) {
	fields := server.Fields()
	set := inventory.Toolset{Alias: fields["alias"].Text(), Tools: []inventory.Tool{}, Unavailable: text.Line(fields["unavailable"].Text(), 200)}
	names, ok := fields["tools"].Strings()
	switch {
	case set.Alias == "":
		return set, server.Problemf(`this server has no "alias"`).Advise(`give it the server's name`)
	case fields["tools"].IsNull() && set.Known():
		set.Unavailable = "the inventory file lists none"
	case !ok && !fields["tools"].IsNull():
		return set, fields["tools"].Problemf(`"tools" is not an array of strings`).Advise(`list the names alone`)
	}
	if set.Known() {
		set.Origin = inventory.FromNames
	}
	prefix := inventory.ToolPrefix(set.Alias)
	for _, name := range names {
		set.Tools = append(set.Tools, inventory.Tool{Name: strings.TrimPrefix(name, prefix), Written: name})
	}
	return set, nil
}
