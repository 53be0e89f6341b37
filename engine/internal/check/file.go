package check

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"burble/engine/internal/program"
)

var holePattern = regexp.MustCompile(`^([^{}]*)\{\s*([^{}\s]+)\s*\}([^{}]*)$`)

// file turns the text that names a file into a File node, whose bank has every file it can name.
func (b *builder) file(at site, name value) value {
	if name.holds == holdsNumber {
		return b.mismatch(at, name, "a file name must be text, not "+name.String(),
			`write it in quotes, as "hit.wav"; to pick by number, write "lines/{line}.wav"`)
	}
	b.event.tied = true
	key, bank := name.node, &Bank{}
	switch text := key.Value.Text; {
	case name.isConstant() && strings.ContainsAny(text, "{}"):
		key, bank = b.patternBank(at, b.literals[key], text)
	case (key.Kind == Cell || key.Kind == Global) && b.choicesOf(key) == nil:
		bank = b.folderBank(at, key)
	case !b.addChoices(at, bank, key, map[*Node]bool{}):
		bank = nil
	}
	if bank == nil {
		return broken
	}
	n := b.node(at, File)
	if n.Bank = bank; key.Kind != Constant {
		n.Inputs = []*Node{key}
	}
	return number(n, bare)
}

// patchOf returns the patch that declares the param or var that a node reads.
func (b *builder) patchOf(n *Node) *patch {
	if n.Kind == Global {
		return b.globalPatches[n.Index]
	}
	return b.event.patch
}

// addChoices adds to a bank every file that a choice among literals can name.
func (b *builder) addChoices(at site, bank *Bank, n *Node, seen map[*Node]bool) bool {
	if b.spend(at, 1); seen[n] {
		return true
	}
	seen[n] = true
	ok := true
	switch choices := b.choicesOf(n); {
	case n.Kind == Constant && !strings.ContainsAny(n.Value.Text, "{}"):
		written := b.literals[n]
		if written.builtinCall() == nil {
			at = site{written, n.Pos}
		}
		return b.addFile(at, bank, written.patch, n.Value.Text, n.Value)
	case n.Kind == Select:
		for _, option := range n.Inputs[1:] {
			ok = b.addChoices(at, bank, option, seen) && ok
		}
	case choices != nil:
		for _, choice := range choices {
			ok = ok && b.addFile(at, bank, b.patchOf(n), choice, program.Text(choice))
		}
	default:
		b.fail(at, "a choice of files must be among plain file names", `use a pattern or a text param on its own, or list the names: ["a.wav", "b.wav"]`)
		return false
	}
	return ok
}

// locate returns the path within the project of a file that a patch names.
func (b *builder) locate(at site, p *patch, name string) (string, bool) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	located := path.Join(path.Dir(p.path), slashed)
	switch {
	case name == "":
		b.fail(at, "this file name is empty", `write one, such as "hit.wav"`)
	case path.IsAbs(slashed) || strings.Index(slashed, ":/") == 1 || !fs.ValidPath(located):
		b.fail(at, fmt.Sprintf(`"%s" is outside the project`, name), "move the file into the project's folder, and name it relative to this patch")
	default:
		return p.layer.audio.spell(located), true
	}
	return "", false
}

func (b *builder) addFile(at site, bank *Bank, p *patch, name string, key program.Value) bool {
	located, ok := b.locate(at, p, name)
	if !ok {
		return false
	}
	b.spend(at, 1+len(bank.Paths)/64)
	if i := bank.find(key); i >= 0 {
		if bank.Paths[i] != located {
			b.fail(at, fmt.Sprintf(`"%s" names two different files here`, name), "write all the names of one choice in one patch")
		}
		return bank.Paths[i] == located
	}
	if i := slices.Index(bank.Paths, located); i >= 0 {
		bank.Keys[i] = append(bank.Keys[i], key)
		return true
	}
	err := p.layer.audio.add(bank, located, key)
	if errors.Is(err, fs.ErrNotExist) {
		b.spend(at, 1000) // the hint reads a folder
		b.fail(at, fmt.Sprintf(`there is no file "%s"`, name), p.layer.audio.nearest(located))
	} else if err != nil {
		b.fail(at, fmt.Sprintf(`cannot use "%s": %s`, name, cause(err)), "export it again from your editor, as WAV")
	}
	return err == nil
}

// find returns the index of the file that a key picks, or -1.
func (bank *Bank) find(key program.Value) int {
	return slices.IndexFunc(bank.Keys, func(keys []program.Value) bool { return slices.Contains(keys, key) })
}

// patternBank serves a name such as "lines/{line}.wav", written in the scope s.
func (b *builder) patternBank(at site, s *scope, text string) (*Node, *Bank) {
	parts := holePattern.FindStringSubmatch(text)
	if parts == nil {
		b.fail(at, "a file pattern holds exactly one name in braces", `write it like "lines/{line}.wav"`)
		return nil, nil
	}
	const hole = "{}"
	key := b.single(at, b.lookup(site{s, at.pos}, parts[2]), "`"+parts[2]+"`")
	located, ok := b.locate(at, s.patch, parts[1]+hole+parts[3])
	if !ok || key.isBroken() {
		return nil, nil
	}
	split := strings.LastIndex(located, hole)
	if split < 0 {
		b.fail(at, "this pattern leaves the folder that it picks", "remove the `..` after the braces")
		return nil, nil
	}
	bank := b.matchingBank(at, s.patch, filePattern{before: located[:split], after: located[split+len(hole):]}, `fits "`+text+`"`)
	if bank == nil {
		return nil, nil
	}
	var needed []program.Value
	for _, choice := range b.choicesOf(key.node) {
		needed = append(needed, program.Text(choice))
	}
	if key.isConstant() {
		needed = append(needed, key.node.Value)
	}
	picked := &Bank{}
	for _, want := range needed {
		b.spend(at, 1+len(bank.Paths)/64)
		i := bank.find(want)
		if i < 0 {
			if !want.IsText {
				want.Text = fmt.Sprint(want.Number)
			}
			b.fail(at, fmt.Sprintf(`there is no file "%s"`, parts[1]+want.Text+parts[3]), "add it, or change `"+parts[2]+"`")
			return nil, nil
		}
		_ = s.patch.layer.audio.add(picked, bank.Paths[i], want) // it was probed when it was matched
	}
	if needed != nil {
		return key.node, picked
	}
	return key.node, bank
}

// folderBank serves a free text param or var, which can name any audio file under its patch's folder.
func (b *builder) folderBank(at site, key *Node) *Bank {
	p, cells := b.patchOf(key), b.event.Cells
	if key.Kind == Global {
		cells = b.project.Globals
	}
	initial := cells[key.Index].Default
	if initial.Text != "" && !b.addFile(at, &Bank{}, p, initial.Text, initial) {
		return nil
	}
	folder, _ := path.Split(p.path)
	bank := b.matchingBank(at, p, filePattern{before: folder, anyDepth: true}, "is in this patch's folder")
	if bank != nil && initial.Text != "" && bank.find(initial) < 0 {
		b.fail(at, fmt.Sprintf(`a text param picks from the files under its patch's folder, and "%s" is not one`, initial.Text),
			`write the name with no "." or "..", or list the choices: in ["../a.wav", "../b.wav"]`)
		return nil
	}
	return bank
}

func (b *builder) matchingBank(at site, p *patch, pattern filePattern, where string) *Bank {
	bank, err := p.layer.audio.matching(pattern)
	if err != nil {
		b.fail(at, "cannot use the files that this picks from: "+err.Error(), "mend or move the file")
		return nil
	}
	if len(bank.Paths) == 0 {
		b.fail(at, "no audio file "+where, "file names are relative to the patch that they are written in")
		return nil
	}
	return bank
}
