package syntax

import "testing"

func TestMusicIsFormatted(t *testing.T) {
	const want = `event song {
  meter 7/8
  swing 60% on 1/16
  track brass gain size / 2 nearest [1 - danger, danger] at 1/8 fade 200ms {
    clip("a.wav") is [1, 0]
    out = input.lowpass(2kHz)
  }
  section a 2bars then shuffle([a, b]) {
    key: notes(
      "C4  D4",
      "E4"
    )
  }
  on hit { play laser() at 1/8 within 1.5s; goto a bar 2 at bar }
}
`
	got, err := Format("a.burble", []byte(`event song{
meter 7 / 8
swing 60% on 1 /16
track brass gain size/2 nearest [1-danger,danger] at 1/ 8 fade 200ms{
clip("a.wav")is [1,0]
out=input.lowpass(2kHz)
}
section a 2bars then shuffle([a,b]){
key :notes(
"C4  D4",
"E4"
)
}
on hit{play laser()at 1/8 within 1.5s;goto a bar 2 at bar}
}`))
	if err != nil || string(got) != want {
		t.Errorf("%v\n%s", err, got)
	}
}
