package splice

// Syntax is the language of a config file.
type Syntax int

// The syntaxes.
const (
	JSON Syntax = iota // with or without comments
)

// Raw is a member's value as its file spelled it. Set puts it back as it is.
type Raw string

// Set returns the document with value at the key path.
func (s Syntax) Set(document []byte, value any, path ...string) ([]byte, error) {
	return Set(document, value, path...)
}

// Delete returns the document without the member at the key path.
func (s Syntax) Delete(document []byte, path ...string) ([]byte, error) {
	return Delete(document, path...)
}

// Get returns the value at the key path, which is empty if there is none.
func (s Syntax) Get(document []byte, path ...string) (Raw, error) {
	doc, err := parseDocument(document)
	if err != nil {
		return "", err
	}
	value, depth := doc.descend(path)
	if depth < len(path) {
		return "", nil
	}
	return Raw(doc.text[value.StartOffset:value.EndOffset]), nil
}
