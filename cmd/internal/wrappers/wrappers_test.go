package wrappers_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"burble/cmd/internal/wrappers"
	"burble/engine"
	"burble/internal/testrig"
)

// awkward would end a comment or a string in one language or the other.
const awkward = "a\r\nevil()\u2028evil()\u0085evil()\x00\ufeff\"\\u0022 \U0001F600"

// project has the library too, and one event with more awkward text than a patch can hold.
func project(t *testing.T) engine.Description {
	t.Helper()
	loaded, err := engine.Load("testdata/project.burble")
	if err != nil {
		t.Fatal(err)
	}
	d := loaded.Describe()
	param := engine.ParamInfo{Name: "mode", Doc: awkward, Default: engine.Text(awkward), Choices: []string{awkward}}
	d.Events = append(d.Events, engine.EventInfo{
		Name: "odd", Doc: awkward, Params: []engine.ParamInfo{param},
		Commands: []engine.CommandInfo{{Name: "go", Doc: awkward, Args: []engine.ParamInfo{param}}},
	})
	return d
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(args ...string) (string, error) {
	said, err := exec.Command(args[0], args[1:]...).CombinedOutput()
	return string(said), err
}

// failsOnEachLine checks that a compiler names every one of a run of lines.
func failsOnEachLine(t *testing.T, said, position string, first int, typos []string) {
	t.Helper()
	for i, typo := range typos {
		if !strings.Contains(said, fmt.Sprintf(position, first+i)) {
			t.Errorf("this compiles: %s\n%s", typo, said)
		}
	}
}

func TestGoCompilesAndATypoDoesNot(t *testing.T) {
	t.Parallel()
	source, err := wrappers.Go(project(t), "sounds")
	if err != nil {
		t.Fatal(err)
	}
	if text := string(source); strings.Contains(text, "//go:") || !strings.Contains(text, fmt.Sprintf("{%q}", awkward)) {
		t.Error("the project's text has not stayed text")
	}
	dir := t.TempDir()
	names := write(t, dir, "names.go", string(source))
	game := func(lines ...string) string {
		return write(t, dir, "game.go", "package sounds\nimport \"burble/sdk\"\nfunc Game(audio *sdk.Client, kart Kart) {\n"+strings.Join(lines, "\n")+"\n}\n")
	}
	said, err := run("go", "build", names, game(
		`kart = StartKart(audio, KartFuel(KartFuelTwoWords), KartLabel("mine"), Gain(0.5))`,
		`kart.SetRpm(3000); kart.SetFuel(KartFuelCSharp); kart.SetOcclusion(1); kart.Move(1, 2, 3); kart.Stop()`,
		`kart.SendBackfire(); kart.SendBackfire(0.5); kart.SendSay("a", 2, 3, "high"); kart.SendHonkAt(audio.At("bar"))`,
		`PlayFootstep(audio.At("beat"), FootstepSurface(FootstepSurfaceGravel), X(3))`,
		`StartStage(audio, StageSection(StageSectionCombat))`,
		`GlobalOf(audio).SetNight(1); BusMusicOf(audio).SendDuck(); SnapshotUnderwaterOf(audio).SetIntensity(1)`,
	))
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	typos := []string{
		`StartKrat(audio)`, `kart.SetRmp(1)`, `kart.SendBakfire()`, `kart.SetFuel("petrl")`, `kart.SendSay("a")`,
		`kart.SendBackfire("hard")`, `StartKart(audio, FootstepForce(1))`, `StartStage(audio, StageSection(StageSectionComat))`,
	}
	said, _ = run("go", "build", names, game(typos...))
	failsOnEachLine(t, said, "game.go:%d:", 4, typos)
}

func TestCSharpCompilesAndATypoDoesNot(t *testing.T) {
	testrig.Need(t, "mcs", "mono")
	t.Parallel()
	source, err := wrappers.CSharp(project(t), "Game.event")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	names, program := write(t, dir, "Names.cs", string(source)), filepath.Join(dir, "game.exe")
	compile := func(lines ...string) (string, error) {
		game := write(t, dir, "Game.cs", `using Game.@event; using System.Reflection; static class Program {
			static void Main() { foreach (int c in ((string[])typeof(Odd).GetField("TextsOfMode", BindingFlags.NonPublic | BindingFlags.Static).GetValue(null))[0]) System.Console.Write(c + " "); }
			public static void Frame(Burble.Client audio, Kart kart) {`+"\n"+strings.Join(lines, "\n")+"\n}}\n")
		// With -doc, a comment that is not sound XML is an error. 1591 only asks for more comments.
		return run("mcs", "-warnaserror", "-nowarn:1591", "-doc:"+filepath.Join(dir, "doc.xml"), "-out:"+program, "../../../sdk/csharp/Burble.cs", names, game)
	}
	said, err := compile(
		`kart = Kart.Start(audio, fuel: Kart.Fuel.TwoWords, label: "mine", gain: 0.5);`,
		`kart.SetRpm(3000); kart.SetFuel(Kart.Fuel.CSharp); kart.SetOcclusion(1); kart.Move(1, 2); kart.Stop();`,
		`kart.SendBackfire(); kart.SendBackfire(0.5); kart.SendSay("a", 2, 3, "high"); kart.SendHonkAt("bar");`,
		`Footstep.PlayAt(audio, "beat", surface: Footstep.Surface.Gravel, x: 3);`,
		`Stage.Start(audio, section: Stage.Section.Combat);`,
		`Global.Of(audio).SetNight(1); BusMusic.Of(audio).SendDuck(); SnapshotUnderwater.Of(audio).SetIntensity(1);`,
	)
	if err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	said, err = run("mono", program)
	if want := fmt.Sprint(utf16.Encode([]rune(awkward))); err != nil || "["+strings.TrimSpace(said)+"]" != want {
		t.Errorf("a choice's text has become %s (%v), not %s", said, err, want)
	}
	typos := []string{
		`Krat.Start(audio);`, `kart.SetRmp(1);`, `kart.SendBakfire();`, `kart.SetFuel("petrl");`, `kart.SendSay("a");`,
		`kart.SendBackfire("hard");`, `Kart.Start(audio, rmp: 1);`, `Stage.Start(audio, section: Stage.Section.Comat);`,
	}
	said, _ = compile(typos...)
	failsOnEachLine(t, said, "Game.cs(%d,", 4, typos)
}

func TestAPackageNameMustBeAName(t *testing.T) {
	for _, name := range []string{"my sounds", "a;b", "1st", "a\nb", "a..b"} {
		_, goErr := wrappers.Go(engine.Description{}, name)
		_, csharpErr := wrappers.CSharp(engine.Description{}, name)
		if goErr == nil || csharpErr == nil {
			t.Errorf("%q gives %v and %v", name, goErr, csharpErr)
		}
	}
}
