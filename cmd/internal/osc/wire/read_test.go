package wire

import (
	"bytes"
	"errors"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"
)

func message(address string) []byte { return new(Builder).Begin(address).Int32(1).Append(nil) }

func parseOne(t *testing.T, packet []byte) (string, []Arg) {
	t.Helper()
	list, err := Parse(nil, packet)
	if err != nil || len(list) != 1 {
		t.Fatalf("%q gives %d messages and error %v", packet, len(list), err)
	}
	return string(list[0].Address), list[0].AppendArgs(nil)
}

// liblo returns the packet that oscsend makes of its arguments.
func liblo(t *testing.T, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath("oscsend"); err != nil {
		t.Skip("needs oscsend, from liblo-tools")
	}
	packet, err := exec.Command("oscsend", append([]string{"-"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return packet
}

func TestReadsEveryTypeThatLibloWrites(t *testing.T) {
	address, args := parseOne(t, liblo(t, "/a/b", "ihfdsScmTFNI", "-7", "9007199254740993", "0.25", "-1.5", "abcd", "", "x", "01020304"))
	var types string
	for _, arg := range args {
		types += string(arg.Type)
	}
	if address != "/a/b" || types != "ihfdsScmTFNI" {
		t.Fatalf("got %s %s", address, types)
	}
	got := []any{args[0].Number, args[1].Int, args[2].Number, args[3].Number, string(args[4].Bytes), string(args[5].Bytes), args[6].Int, args[8].Number, args[9].Number}
	want := []any{-7.0, int64(9007199254740993), 0.25, -1.5, "abcd", "", int64('x'), 1.0, 0.0}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWritesTheSameBytesAsLiblo(t *testing.T) {
	for size := range 9 {
		text := strings.Repeat("a", size)
		got := new(Builder).Begin("/x" + text).Text(text).Int32(-3).Int64(1 << 40).Float32(0.25).Float64(0.5).Append(nil)
		if want := liblo(t, "/x"+text, "sihfd", text, "-3", "1099511627776", "0.25", "0.5"); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBlobsArraysAndMissingTypeTags(t *testing.T) {
	_, args := parseOne(t, []byte("/a\x00\x00,b[i]\x00\x00\x00\x00\x00\x00\x05hello\x00\x00\x00\x00\x00\x00\x09"))
	if len(args) != 2 || string(args[0].Bytes) != "hello" || args[1].Number != 9 {
		t.Errorf("got %+v", args)
	}
	if address, args := parseOne(t, []byte("/a\x00\x00")); address != "/a" || len(args) != 0 {
		t.Errorf("got %s %+v", address, args)
	}
}

func TestNestedBundlesKeepOrderAndNeverRunEarly(t *testing.T) {
	const early, outer, late = 5 << 32, 6 << 32, 7 << 32
	list, err := Parse(nil, AppendBundle(nil, 0,
		message("/a"),
		AppendBundle(nil, outer,
			AppendBundle(nil, early, message("/b")),
			AppendBundle(nil, late, message("/c")),
			AppendBundle(nil, Immediately, message("/d")),
			AppendBundle(nil, late))))
	if err != nil || len(list) != 4 {
		t.Fatal(list, err)
	}
	for i, want := range []TimeTag{Immediately, outer, late, outer} {
		if m := list[i]; m.Address[1] != "abcd"[i] || m.Time != want {
			t.Errorf("message %d is %s at %x, want %x", i, m.Address, m.Time, want)
		}
	}
}

var malformed = map[string]error{
	"":                                     errStart,
	"play":                                 errStart,
	"/a\x00":                               errSize,
	"/abc":                                 errString,
	"/a\x00\x00i\x00\x00\x00":              errTags,
	"/a\x00\x00,iii":                       errString,
	"/a\x00\x00,i\x00\x00":                 errShort,
	"/a\x00\x00,d\x00\x001234":             errShort,
	"/a\x00\x00,b\x00\x00\xff\xff\xff\xff": errShort,
	"/a\x00\x00,s\x00\x00abcd":             errString,
	"/a\x00\x00,q\x00\x00":                 errType,
	"/a\x00\x00,T\x00\x001234":             errLong,
	"#bundle\x001234":                      errBundle,
	"#bundle\x0012345678\xff\xff\xff\xfc":  errElement,
	"#bundle\x0012345678\x00\x00\x00\x03/a\x00\x00":                errSize,
	string(AppendBundle(nil, 1, message("/good"), []byte("/bad"))): errString,
}

func TestMalformedPacketsGiveNoMessages(t *testing.T) {
	for packet, want := range malformed {
		if list, err := Parse(nil, []byte(packet)); !errors.Is(err, want) || len(list) > 0 {
			t.Errorf("%q gives %d messages and %v, want %v", packet, len(list), err, want)
		}
	}
}

func TestTimeTags(t *testing.T) {
	if got := TagOf(time.Unix(0, 5e8)); got != 2208988800<<32|1<<31 {
		t.Errorf("half a second into 1970 is %x", got)
	}
	wrap := time.Date(2036, 2, 7, 6, 28, 16, 0, time.UTC)
	for _, now := range []time.Time{time.Unix(1.8e9, 999999999), wrap.Add(-time.Second), wrap.Add(time.Second)} {
		for _, ahead := range []time.Duration{0, 1, -1, 20833, 3 * time.Second, -100 * time.Hour} {
			if want := now.Add(ahead); !TagOf(want).Time(now).Equal(want) {
				t.Errorf("%v came back as %v", want, TagOf(want).Time(now))
			}
		}
	}
}

func TestNothingIsAllocated(t *testing.T) {
	var (
		b             Builder
		inner, packet []byte
		list          []Message
		args          []Arg
	)
	allocations := testing.AllocsPerRun(10, func() {
		inner = b.Begin("/burble/set").Text("car1").Text("rpm").Float32(900).Append(inner[:0])
		packet = AppendBundle(packet[:0], Immediately, inner, inner)
		list, _ = Parse(list[:0], packet)
		args = list[1].AppendArgs(args[:0])
		if len(args) != 3 || !Match("{bus,car}*[0-9]", "car1") {
			t.Fatal(args)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzParse checks that whatever parses can be written again and then reads the same.
func FuzzParse(f *testing.F) {
	for packet := range malformed {
		f.Add([]byte(packet))
	}
	all := new(Builder).Begin("/a").Text("abc").Int32(1).Int64(2).Float32(3).Float64(4).Time(5).Append(nil)
	f.Add(AppendBundle(nil, 9, all, AppendBundle(nil, 10, all)))
	f.Fuzz(func(t *testing.T, packet []byte) {
		list, _ := Parse(nil, packet)
		for _, m := range list {
			b := new(Builder).Begin(string(m.Address))
			args := m.AppendArgs(nil)
			for _, arg := range args {
				if arg.IsText() {
					b.Text(string(arg.Bytes))
				} else {
					b.Int64(arg.Int)
				}
			}
			address, again := parseOne(t, b.Append(nil))
			if address != string(m.Address) || len(again) != len(args) {
				t.Fatalf("%+v came back as %s %+v", m, address, again)
			}
			for i, arg := range args {
				if again[i].Int != arg.Int || arg.IsText() && !bytes.Equal(again[i].Bytes, arg.Bytes) {
					t.Fatalf("%+v came back as %+v", arg, again[i])
				}
			}
		}
	})
}
