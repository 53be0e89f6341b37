package lsp

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"burble/engine/authoring"
)

// itemKinds picks the protocol's nearest kind of completion, which editors show as an icon.
var itemKinds = map[string]int{
	"function": 3, "argument": 5, "var": 6, "signal": 6, "event": 7, "bus": 9, "snapshot": 9, "param": 10, "suffix": 11,
	"value": 12, "keyword": 14, "file": 17, "track": 20, "section": 20, "builtin": 21, "command": 23,
}

func (s *server) complete(doc *document, at authoring.Position) (any, error) {
	items := []object{}
	for i, c := range doc.draft().Complete(doc.name, at) {
		item := object{
			"label": c.Label, "kind": cmp.Or(itemKinds[c.Kind], 1), "detail": c.Signature, "sortText": fmt.Sprintf("%06d", i),
			"textEdit": object{"range": c.Range, "newText": c.Insert},
		}
		if c.Doc != "" {
			item["documentation"] = s.markup("", c.Doc, "")
		}
		items = append(items, item)
	}
	// What is offered for a number or a text depends on how it begins, so the editor must ask again.
	return object{"isIncomplete": len(items) == 0 || items[0]["kind"] == itemKinds["value"], "items": items}, nil
}

func (s *server) hover(doc *document, at authoring.Position) (any, error) {
	help, ok := doc.draft().Hover(doc.name, at)
	if !ok {
		return nil, nil
	}
	return object{"range": help.Range, "contents": s.markup(help.Signature, help.Doc, help.Example)}, nil
}

func (s *server) signature(doc *document, at authoring.Position) (any, error) {
	call, ok := doc.draft().Call(doc.name, at)
	if !ok {
		return nil, nil
	}
	// Arguments go by their offsets, since the text of one, such as `in`, may be found in the name before it.
	parameters, offset := []object{}, utf16Length(call.Signature[:strings.Index(call.Signature, "(")+1])
	for _, argument := range call.Arguments {
		parameters = append(parameters, object{"label": []int{offset, offset + utf16Length(argument)}})
		offset += utf16Length(argument + ", ")
	}
	if call.Active < 0 {
		call.Active = len(parameters)
	}
	signature := object{"label": call.Signature, "documentation": s.markup("", call.Doc, ""), "parameters": parameters}
	return object{"signatures": []object{signature}, "activeSignature": 0, "activeParameter": call.Active}, nil
}

func (s *server) definition(doc *document, at authoring.Position) (any, error) {
	found, ok := doc.draft().Definition(doc.name, at)
	switch {
	case !ok:
		return nil, nil
	case found.Builtin == "":
		return object{"uri": doc.project.uriOf(found.File), "range": found.Range}, nil
	}
	path, err := copyBuiltin(found)
	if err != nil {
		return nil, fmt.Errorf("cannot show %s: %w", found.File, err)
	}
	return object{"uri": uriOf(path), "range": found.Range}, nil
}

// format leaves alone a patch that does not parse: its errors are shown already, and an editor
// that formats on each save would make a refusal into an alert.
func (s *server) format(doc *document, _ authoring.Position) (any, error) {
	formatted, err := doc.draft().Format(doc.name)
	if err != nil {
		return []object{}, nil
	}
	return edits(doc.text, formatted), nil
}

var linePattern = regexp.MustCompile(`[^\r\n]*(\r\n|\r|\n)|[^\r\n]+`)

// edits replaces the lines from the first that differs to the last, so that a cursor elsewhere stays put.
func edits(before, after string) []object {
	if before == after {
		return []object{}
	}
	old, now, first := linePattern.FindAllString(before, -1), linePattern.FindAllString(after, -1), 0
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		old, now, first = old[1:], now[1:], first+1
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	end := authoring.Position{Line: first + len(old)}
	if last := len(old) - 1; last >= 0 && !strings.ContainsAny(old[last], "\r\n") {
		end = authoring.Position{Line: first + last, Character: utf16Length(old[last])}
	}
	return []object{{"range": authoring.Range{Start: authoring.Position{Line: first}, End: end}, "newText": strings.Join(now, "")}}
}

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }

// codeOrMark finds what stands between backticks, and each other mark that Markdown would act on.
var codeOrMark = regexp.MustCompile("`[^`]+`|[\\\\`*_\\[\\]<>&~#$]")

// markup lays out a text between two pieces of code. A patch's comments stay text in it.
func (s *server) markup(code, text, moreCode string) object {
	kind := "plaintext"
	if s.markdown {
		kind, code, moreCode = "markdown", fenced(code), fenced(moreCode)
		text = codeOrMark.ReplaceAllStringFunc(text, func(found string) string {
			if len(found) > 1 {
				return found
			}
			return `\` + found
		})
	}
	var parts []string
	for _, part := range []string{code, text, moreCode} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return object{"kind": kind, "value": strings.Join(parts, "\n\n")}
}

func fenced(code string) string {
	if code == "" {
		return ""
	}
	fence := strings.Repeat("`", 3+strings.Count(code, "`"))
	return fence + "burble\n" + code + "\n" + fence
}
