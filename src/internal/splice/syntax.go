// Package splice changes one member of a config file and leaves every other
// byte as it is. It works on bytes, and reads and writes no file.
package splice

import (
	"errors"
	"strings"
)

// Syntax is the language of a config file.
type Syntax int

// The syntaxes.
const (
	JSON Syntax = iota // with or without comments
	// Settings is JSON in which every top-level key is optional. A key that Set
	// has to create is set off from the rest, so that Delete can tell it from the
	// author's own and take it away with its last member.
	Settings
	TOML
)

// Raw is a member as Get found it in a file. Set puts it back as it was spelled.
// In JSON it is the value's text.
type Raw string

// ErrNotObject means that a key path runs through a value that has no keys.
var ErrNotObject = errors.New("a value that should be an object is not one")

// Set returns the document with value, as it marshals to JSON, at the key path.
// It creates objects on the way; in an array the key is an index. No byte outside
// that value changes, but for the comma before a new member, which copies the
// layout of its neighbours. The caller has checked that the host takes the file.
func (s Syntax) Set(document []byte, value any, path ...string) ([]byte, error) {
	f := s.open(document)
	if s == TOML {
		return f.close(f.setTOML(value, path))
	}
	return f.close(f.setJSON(value, path))
}

// Delete returns the document without the member at the key path. Comments
// outside the member stay. It undoes the Set of a new member byte for byte,
// unless two documents gave the same result, as {} and a { and } on two lines do.
func (s Syntax) Delete(document []byte, path ...string) ([]byte, error) {
	f := s.open(document)
	if s == TOML {
		return f.close(f.deleteTOML(path))
	}
	return f.close(f.deleteJSON(path))
}

// Get returns the member at the key path, which is empty if there is none.
func (s Syntax) Get(document []byte, path ...string) (Raw, error) {
	if s == TOML {
		return s.open(document).getTOML(path)
	}
	return s.open(document).getJSON(path)
}

const byteOrderMark = "\ufeff"

// file is a document's text, apart from its byte-order mark.
type file struct {
	syntax              Syntax
	mark, text, newline string
}

// span is the bytes of a file's text from start to end.
type span struct{ start, end int }

func (s Syntax) open(document []byte) file {
	f := file{syntax: s, text: strings.TrimPrefix(string(document), byteOrderMark), newline: "\n"}
	f.mark = string(document[:len(document)-len(f.text)])
	if strings.Contains(f.text, "\r\n") {
		f.newline = "\r\n"
	}
	return f
}

func (f file) close(changed string, err error) ([]byte, error) {
	if err == nil && f.syntax == TOML && !isTOML(changed) {
		err = errors.New("the way in which its tables are written leaves no place for the change")
	}
	if err != nil {
		return nil, err
	}
	return []byte(f.mark + changed), nil
}

func (f file) with(text string) file {
	f.text = text
	return f
}

func (f file) at(s span) string { return f.text[s.start:s.end] }

func (f file) replace(s span, text string) string { return f.text[:s.start] + text + f.text[s.end:] }

func (f file) insert(offset int, text string) string { return f.replace(span{offset, offset}, text) }

func (f file) lineStart(offset int) int { return strings.LastIndexByte(f.text[:offset], '\n') + 1 }

// lineEnd returns where the line that holds offset ends, before its line break.
func (f file) lineEnd(offset int) int {
	line, _, _ := strings.Cut(f.text[offset:], "\n")
	return offset + len(strings.TrimSuffix(line, "\r"))
}

// indentAt returns the white space that opens the line holding offset.
func (f file) indentAt(offset int) string {
	start := f.lineStart(offset)
	return f.text[start:min(f.past(start, blanks), offset)]
}

const blanks, whiteSpace = " \t", " \t\r\n"

// past returns the first offset, from this one on, that holds none of the characters.
func (f file) past(offset int, characters string) int {
	return len(f.text) - len(strings.TrimLeft(f.text[offset:], characters))
}

// before is past, going backwards.
func (f file) before(offset int, characters string) int {
	return len(strings.TrimRight(f.text[:offset], characters))
}
