package main

import (
	"io/fs"
	"regexp"
	"strings"

	"burble/engine/internal/check"
	"burble/engine/internal/syntax"
	"burble/engine/internal/unit"
)

// entry is one unit in the reference.
type entry struct {
	family, name, signature, help, example string
}

func entries() ([]entry, error) {
	var all []entry
	for _, u := range unit.All() {
		if u.Family != unit.OperatorFamily {
			all = append(all, entry{u.Family, u.Name, u.Signature(), u.Help, u.Example})
		}
	}
	for _, f := range check.Functions {
		all = append(all, entry{functionFamily, f.Name, f.Signature, f.Help, f.Example})
	}
	files, err := fs.Glob(unit.Prelude, "*.burble")
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		defs, err := preludeEntries(name)
		if err != nil {
			return nil, err
		}
		all = append(all, defs...)
	}
	return all, nil
}

var defHeading = regexp.MustCompile(`(?m)^def ((\w+)\(.*?\)) [={]`)

func preludeEntries(name string) (found []entry, err error) {
	text, err := fs.ReadFile(unit.Prelude, name)
	if err != nil {
		return nil, err
	}
	file, problems := syntax.Parse(name, text)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	signatures := map[string]string{}
	for _, match := range defHeading.FindAllStringSubmatch(string(text), -1) {
		signatures[match[2]] = strings.ReplaceAll(match[1], " = ", ": ")
	}
	family := strings.ToUpper(name[:1]) + strings.TrimSuffix(name[1:], ".burble")
	for _, statement := range file.Decls {
		if def, ok := statement.(*syntax.Def); ok && !strings.HasPrefix(def.Name.Text, "_") {
			help, example, _ := strings.Cut(def.Doc, "\nExample: ")
			found = append(found, entry{family, def.Name.Text, signatures[def.Name.Text], strings.ReplaceAll(help, "\n", " "), example})
		}
	}
	return found, nil
}
