package check

import (
	"strings"
	"testing"

	"burble/engine/internal/program"
)

func TestIsHidden(t *testing.T) {
	for name, want := range map[string]bool{
		".a.burble": true, ".#a.burble": true, "#a.burble#": true, "~$a.wav": true, "a.burble~": true, "sfx/.git/a.burble": true, "old~/a.wav": true,
		".": false, "./a.burble": false, "../a.burble": false, "#1 hit.wav": false, "piano/C#/soft.wav": false, "PIANO~1.WAV": false,
	} {
		if IsHidden(name) != want {
			t.Errorf("IsHidden(%q) is not %v", name, want)
		}
	}
}

func TestAFileIsFoundAsWindowsAndMacOSWouldFindIt(t *testing.T) {
	const composed, apart = "for\u00eat", "fore\u0302t"
	for _, c := range []struct{ written, stored string }{
		{"hit.wav", "hit.WAV"}, {`sfx\big hit.wav`, "SFX/Big Hit.wav"}, {"ÉTÉ.wav", "été.wav"},
		{composed + "/" + composed + ".wav", apart + "/" + apart + ".wav"}, {apart + ".wav", composed + ".wav"},
		{composed + `\` + composed + " {x}.wav", apart + "/" + apart + " 1.WAV"}, {"lines/{x}.wav", "Lines/1.wav"},
	} {
		e := mustLoad(t, files("a.burble", `event e { out = sample("`+c.written+`") }`, c.stored, wav(1))).Events[0]
		equal(t, fileNode(e.Out[0]).Bank.Paths, []string{c.stored})
	}
	mustLoad(t, files("a.burble", "event i { param freq = 1 }\n"+`event e { track t plays i; section s 1bar { t: midi("music\theme.mid") } }`, "Music/THEME.MID", midi()))

	e := mustLoad(t, files("a.burble", `event e { param s = "x"; out = sample("{s}.wav") }`, apart+".wav", wav(1), "~old.wav", "not a sound")).Events[0]
	equal(t, fileNode(e.Out[0]).Bank.Keys, [][]program.Value{{program.Text(composed), program.Text(apart)}})
}

func TestFilesThatDifferOnlyInCaseMustBeNamedExactly(t *testing.T) {
	project := func(name string) []string {
		return []string{"a.burble", `event e { out = sample("` + name + `") }`, "hit.wav", wav(1), "Hit.wav", wav(2)}
	}
	equal(t, len(mustLoad(t, files(project("Hit.wav")...)).Events[0].Out), 2)
	if _, problems := Load(files(project("HIT.wav")...), "", nil, ""); !strings.Contains(problems.Error(), `there is no file "HIT.wav"`) {
		t.Errorf("got %v", problems)
	}
}
