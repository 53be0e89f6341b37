package authoring

import (
	"io/fs"
	"path"
	"strings"

	"burble/engine"
	"burble/engine/internal/audiofile"
	"burble/engine/internal/music"
)

// mostFiles bounds the file names that are offered.
const mostFiles = 2000

// expectedTexts returns the texts that may stand between the quotes at the cursor, of which typed is there.
func (c *cursor) expectedTexts(typed string) []symbol {
	if c.word(-1) == "==" || c.word(-1) == "!=" || c.word(-1) == "=" && c.token.Index == 2 {
		subject, _ := named(c.values(), c.word(-2))
		if subject.name == "section" && subject.patch == nil {
			return ofKind(c.members(), "section")
		}
		return choicesOf(subject)
	}
	for depth := len(c.open) - 1; depth >= 0; depth-- {
		if c.picks(c.open[depth : depth+1]) {
			continue
		}
		call, ok := c.callAt(depth)
		if !ok || call.active < 0 {
			return nil
		}
		switch argument := call.callee.arguments[call.active]; {
		case call.callee.name == "midi" && argument.name == "file":
			return c.filesFor(typed, func(name string) bool { return engine.IsAsset(name) && !audiofile.IsAudio(name) })
		case call.callee.name == "band":
			return plain("low", "mid", "high")
		case argument.name == "section" && argument.patch == nil:
			return ofKind(membersOf(call.callee), "section")
		case argument.name == "file" && call.callee.kind == "function":
			return c.filesFor(typed, audiofile.IsAudio)
		default:
			return choicesOf(argument)
		}
	}
	switch c.keyword + " " + c.clause {
	case "song ":
		return c.filesFor(typed, audiofile.IsAudio)
	case "scale ":
		return plain(music.ScaleNames()...)
	case "key ":
		return keysFor(typed)
	}
	return nil
}

// choicesOf returns the named choices of a param.
func choicesOf(param symbol) (choices []symbol) {
	if s := param.declaration(); s != nil && param.kind == "param" {
		for i := range s.Tokens {
			if s.Word(i-1) == "in" && s.Word(i) == "[" {
				for _, item := range itemsAt(s.Tokens, i) {
					if len(item) == 1 && item[0].IsText() {
						choices = append(choices, plain(strings.Trim(item[0].Text, `"`))...)
					}
				}
			}
		}
	}
	return choices
}

// keysFor returns the major and minor keys, or once the tonic is typed, all the scales on it.
func keysFor(typed string) (keys []symbol) {
	tonics, scales := pitchNames, []string{"major", "minor"}
	if tonic, _, ok := strings.Cut(typed, " "); ok {
		tonics, scales = []string{tonic}, music.ScaleNames()
	}
	for _, tonic := range tonics {
		for _, scale := range scales {
			keys = append(keys, plain(tonic+" "+scale)...)
		}
	}
	return keys
}

// filesFor returns the files of a kind under the folder that has been typed, as this patch names them.
// Before any is typed, those elsewhere in the project follow.
func (c *cursor) filesFor(typed string, wanted func(name string) bool) (files []symbol) {
	home := path.Dir(c.patch.name)
	written := typed[:strings.LastIndexAny(typed, `/\`)+1]
	folder := path.Join(home, strings.ReplaceAll(written, `\`, "/"))
	for skipped := ""; fs.ValidPath(folder); folder, written, skipped = path.Dir(folder), written+"../", folder {
		_ = fs.WalkDir(c.files, folder, func(name string, entry fs.DirEntry, err error) error {
			hidden := err != nil || name != folder && engine.IsHidden(entry.Name())
			switch {
			case len(files) == mostFiles:
				return fs.SkipAll
			case entry != nil && entry.IsDir() && (hidden || name == skipped):
				return fs.SkipDir
			case !hidden && !entry.IsDir() && wanted(name) && !strings.ContainsAny(name, "\"{}\r\n"):
				files = append(files, symbol{name: written + strings.TrimPrefix(name, folder+"/"), kind: "file"})
			}
			return nil
		})
		if folder == "." || strings.ContainsAny(typed, `/\`) {
			break
		}
	}
	return files
}
