package stack

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"capscout/src/internal/catalog"
)

func readTerraform(m *manifest) error {
	tokens := tokenize(m.content, hashComments|slashComments)
	for i, t := range tokens {
		switch label := at(tokens, i+1); {
		case label.quoted && (t.is("provider") || t.is("backend") || t.is("resource") || t.is("data")):
			m.add(catalog.Provider, label.text, Strong)
		case t.is("source"):
			m.add(catalog.Provider, providerOf(assigned(tokens, i)), Strong)
		case t.is("engine"), t.is("database_version"):
			m.addDriver(assigned(tokens, i), Strong)
		case t.is("chart"):
			m.addImage(assigned(tokens, i), nil, Strong)
		}
	}
	return nil
}

// providerOf reads a registry address. That of a provider, hashicorp/aws, and
// that of a module, owner/vpc/aws, both end in the provider.
func providerOf(address string) string {
	if strings.HasPrefix(address, ".") || strings.ContainsAny(address, ":@") {
		return ""
	}
	address, _, _ = strings.Cut(address, "//")
	return address[strings.LastIndexByte(address, '/')+1:]
}

func readBicep(m *manifest) error {
	tokens := tokenize(m.content, slashComments)
	for i, t := range tokens {
		if kind := at(tokens, i+2); t.is("resource") && kind.quoted {
			resource, _, _ := strings.Cut(kind.text, "@")
			m.add(catalog.Resource, resource, Strong)
		}
	}
	return nil
}

func readServerless(m *manifest) error {
	var service struct{ Provider yaml.Node }
	err := m.yaml(&service)
	m.add(catalog.Provider, scalar(&service.Provider, "name"), Strong)
	return err
}
