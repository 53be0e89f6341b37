package art

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Each glyph is strokes, and each stroke is points of two digits: x from 0 to 4, and y from 0 down to 6.
var glyphs = map[rune]string{
	'A': "0602204246 0444", 'B': "06003041423303 3344453606", 'C': "4130100105163645", 'D': "00304145360600",
	'E': "40000646 0333", 'F': "400006 0333", 'G': "41301001051636454323", 'H': "0006 4046 0343",
	'I': "1030 2026 1636", 'J': "4045361605", 'K': "0006 401346 0313", 'L': "000646",
	'M': "0600234046", 'N': "06004640", 'O': "100105163645413010", 'P': "06003041423303",
	'Q': "100105163645413010 2446", 'R': "06003041423303 2346", 'S': "413010010213334445361605", 'T': "0040 2026",
	'U': "000516364540", 'V': "002640", 'W': "0006234640", 'X': "0046 4006", 'Y': "002340 2326", 'Z': "00400646",
	'0': "100105163645413010 3214", '1': "112026 1636", '2': "01103041420646", '3': "01103041423323 334445361605",
	'4': "36300444", '5': "400002324345361605", '6': "30100105163645443303", '7': "004016",
	'8': "13020110304142331304051636454433", '9': "43130201103041453616",
	' ': "", '.': "2526", ',': "2517", ':': "2122 2425", '-': "1333", '+': "0343 2125", '/': "4006", '_': "0646",
	'!': "2023 2526", '?': "01103041422324 2526", '\'': "2022", '"': "1012 3032", '(': "30212536", ')': "10212516",
	'#': "1016 3036 0242 0444", '%': "4006 0011 3546", '<': "311335", '>': "113315", '=': "0242 0444", '×': "0246 4206",
	';': "2122 2517", '\\': "0046", '&': "461211203104051644", '[': "30101636", ']': "10303616", '`': "1021",
}

// An Align says which point of a text is given.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// letters gives a text in capitals, without accents.
func letters(text string) (runes []rune) {
	for _, r := range norm.NFD.String(strings.ToUpper(text)) {
		if !unicode.Is(unicode.Mn, r) {
			runes = append(runes, r)
		}
	}
	return runes
}

// Text writes one line, with its top at y. Each letter is as wide as it is high, with its gap.
func (c *Canvas) Text(text string, x, y, height float64, align Align, colour Colour) {
	runes, step := letters(text), height/6
	x -= (float64(len(runes))*height - 2*step) * float64(align)
	for _, r := range runes {
		glyph, known := glyphs[r]
		if !known {
			glyph = glyphs['?']
		}
		for stroke := range strings.FieldsSeq(glyph) {
			point := func(i int) vec { return xy(x+step*float64(stroke[i]-'0'), y+step*float64(stroke[i+1]-'0')) }
			for i := 0; i+3 < len(stroke); i += 2 {
				c.Line(point(i), point(i+2), 1.1+height/28, colour)
				if height >= 20 {
					c.Line(point(i), point(i+2), height/4, colour.Times(0.18))
				}
			}
		}
		x += height
	}
}

// Clip shortens a text to so many letters.
func Clip(text string, most int) string {
	if runes := letters(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

// Wrap breaks a text into lines of so many letters.
func Wrap(text string, most int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= most {
			lines[last] += " " + word
		} else {
			lines = append(lines, Clip(word, most))
		}
	}
	return lines
}
