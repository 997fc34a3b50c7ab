package hook

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxShellLine allows for a long list of tool names in a here-document.
const maxShellLine = 1 << 20

// plainCall is a shell line that runs one program with literal arguments.
type plainCall struct {
	words []string
	stdin string // its here-document
	end   int    // the offset just after the last word that may be a flag
}

// parsePlainCall refuses every line whose effect is not evident from its text,
// in bash or in zsh.
func parsePlainCall(line string) (plainCall, bool) {
	// The parser recurses on brackets, and reads some control characters
	// otherwise than a shell does.
	if len(line) > maxShellLine || strings.Count(line, "(")+strings.Count(line, "{") > 1000 ||
		strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return plainCall{}, false
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Last) > 0 {
		return plainCall{}, false
	}
	statement := file.Stmts[0]
	command, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(command.Assigns) > 0 || len(statement.Comments) > 0 || statement.Negated || statement.Background || statement.Coprocess || !onlyLiteralInput(statement.Redirs) {
		return plainCall{}, false
	}
	call, flagsEnded := plainCall{}, false
	if len(statement.Redirs) > 0 && statement.Redirs[0].Hdoc != nil {
		call.stdin = statement.Redirs[0].Hdoc.Lit()
	}
	for _, word := range command.Args {
		value, isLiteral := literal(word)
		if !isLiteral {
			return plainCall{}, false
		}
		if call.words = append(call.words, value); value == "--" {
			flagsEnded = true
		} else if !flagsEnded {
			call.end = int(word.End().Offset())
		}
	}
	return call, true
}

// onlyLiteralInput allows one here-document whose delimiter is quoted, since the
// shell then expands nothing in it.
func onlyLiteralInput(redirects []*syntax.Redirect) bool {
	if len(redirects) != 1 {
		return len(redirects) == 0
	}
	redirect := redirects[0]
	delimiter, isLiteral := literal(redirect.Word)
	isQuoted := redirect.Word.Lit() == ""
	return redirect.Op == syntax.Hdoc && redirect.N == nil && isLiteral && isQuoted && syntax.ValidName(delimiter)
}

func literal(word *syntax.Word) (string, bool) {
	var value strings.Builder
	for _, part := range word.Parts {
		piece, isLiteral := literalPart(part)
		if !isLiteral {
			return "", false
		}
		value.WriteString(piece)
	}
	return value.String(), true
}

func literalPart(part syntax.WordPart) (string, bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		return part.Value, !strings.HasPrefix(part.Value, "=") && !strings.ContainsFunc(part.Value, isSpecial)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		inner := (&syntax.Word{Parts: part.Parts}).Lit()
		// A backslash before a letter stays, as in a Windows path.
		escapes := strings.Contains(inner, `\\`) || strings.ContainsAny(inner, "$`\"!\n")
		return inner, !part.Dollar && !escapes && (inner != "" || len(part.Parts) == 0)
	}
	return "", false
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-./:@+,=%", r)
}
