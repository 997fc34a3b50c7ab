package source

import (
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxFrontmatter bounds what is read of a Markdown file; its body is not needed.
const maxFrontmatter = 64 << 10

// Form is how well a file's frontmatter parsed. Hosts differ in what they load.
type Form int

// The forms of frontmatter.
const (
	Missing Form = iota // the file does not open with a closed --- block
	Valid
	Loose  // valid once values such as `Use when: a` are quoted
	Broken // not YAML even then
)

// Frontmatter is the YAML header of a skill, agent, command or plan.
type Frontmatter struct {
	Form      Form
	FirstLine string // the first line of the body that is not blank
	fields    map[string]*yaml.Node
}

// ReadFrontmatter reads the head of a Markdown file.
func ReadFrontmatter(path string) (Frontmatter, error) {
	file, size, err := Open(path)
	if err != nil {
		return Frontmatter{}, err
	}
	defer file.Close()
	head := make([]byte, min(size, maxFrontmatter))
	if _, err := io.ReadFull(file, head); err != nil {
		return Frontmatter{}, AsProblem(path, err)
	}
	return ParseFrontmatter(Decode(head)), nil
}

// ParseFrontmatter splits and parses a Markdown file's header.
func ParseFrontmatter(content string) Frontmatter {
	header, body, found := splitFrontmatter(content)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	front := Frontmatter{FirstLine: strings.TrimSpace(firstLine)}
	var ok bool
	if !found {
		front.Form = Missing
	} else if front.fields, ok = parseFields(header); ok {
		front.Form = Valid
	} else if front.fields, ok = parseFields(quoteBareValues(header)); ok {
		front.Form = Loose
	} else {
		front.Form = Broken
	}
	return front
}

// Has reports whether the header sets key.
func (f Frontmatter) Has(key string) bool { return f.fields[key] != nil }

// Text returns a scalar field.
func (f Frontmatter) Text(key string) string {
	if node := f.fields[key]; node != nil && node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return strings.TrimSpace(node.Value)
	}
	return ""
}

// List returns a field written as a YAML list or as words between commas.
func (f Frontmatter) List(key string) []string {
	items := strings.Split(f.Text(key), ",")
	if node := f.fields[key]; node != nil && node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			items = append(items, item.Value)
		}
	}
	var list []string
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// Section returns the fields nested under key.
func (f Frontmatter) Section(key string) Frontmatter {
	return Frontmatter{Form: f.Form, fields: fieldsOf(f.fields[key])}
}

func splitFrontmatter(content string) (header, body string, found bool) {
	start, offset := 0, 0
	for line := range strings.Lines(content) {
		fence := strings.TrimRight(line, " \t\r\n") == "---"
		switch {
		case offset == 0 && !fence:
			return "", content, false
		case offset == 0:
			start = len(line)
		case fence:
			return content[start:offset], content[offset+len(line):], true
		}
		offset += len(line)
	}
	return "", content, false
}

func parseFields(header string) (map[string]*yaml.Node, bool) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(header), &document); err != nil {
		return nil, false
	}
	if len(document.Content) == 0 {
		return nil, true
	}
	return fieldsOf(document.Content[0]), document.Content[0].Kind == yaml.MappingNode
}

func fieldsOf(mapping *yaml.Node) map[string]*yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	fields := make(map[string]*yaml.Node, len(mapping.Content)/2)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		fields[mapping.Content[i].Value] = mapping.Content[i+1]
	}
	return fields
}

// quoteBareValues quotes each top-level value that is not YAML on its own line,
// which leaves lists and block scalars as they are.
func quoteBareValues(header string) string {
	var repaired strings.Builder
	for line := range strings.Lines(header) {
		key, value, isField := strings.Cut(line, ": ")
		if isField && !strings.ContainsAny(key, " \t") {
			if _, ok := parseFields(line); !ok {
				line = key + ": " + strconv.Quote(strings.TrimSpace(value)) + "\n"
			}
		}
		repaired.WriteString(line)
	}
	return repaired.String()
}
