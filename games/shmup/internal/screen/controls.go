package screen

import (
	"cmp"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"burble/games/shmup/internal/rules"
)

const stickDeadZone = 0.2

// controls is one frame of the keyboard and all gamepads together.
type controls struct {
	rules.Input
	stepX, stepY        int // a move in a menu
	confirm, back       bool
	typed               []rune
	fullscreen, closing bool
}

type binding struct {
	keys    []ebiten.Key
	buttons []ebiten.StandardGamepadButton
}

type (
	keys    = []ebiten.Key
	buttons = []ebiten.StandardGamepadButton
)

var (
	up      = binding{keys{ebiten.KeyArrowUp, ebiten.KeyW}, buttons{ebiten.StandardGamepadButtonLeftTop}}
	down    = binding{keys{ebiten.KeyArrowDown, ebiten.KeyS}, buttons{ebiten.StandardGamepadButtonLeftBottom}}
	left    = binding{keys{ebiten.KeyArrowLeft, ebiten.KeyA}, buttons{ebiten.StandardGamepadButtonLeftLeft}}
	right   = binding{keys{ebiten.KeyArrowRight, ebiten.KeyD}, buttons{ebiten.StandardGamepadButtonLeftRight}}
	fire    = binding{keys{ebiten.KeySpace, ebiten.KeyZ, ebiten.KeyJ}, buttons{ebiten.StandardGamepadButtonRightBottom, ebiten.StandardGamepadButtonFrontBottomRight}}
	wave    = binding{keys{ebiten.KeyX, ebiten.KeyK}, buttons{ebiten.StandardGamepadButtonRightLeft, ebiten.StandardGamepadButtonFrontTopRight}}
	confirm = binding{keys{ebiten.KeyEnter, ebiten.KeyNumpadEnter, ebiten.KeySpace}, buttons{ebiten.StandardGamepadButtonRightBottom, ebiten.StandardGamepadButtonCenterRight}}
	back    = binding{keys{ebiten.KeyEscape}, buttons{ebiten.StandardGamepadButtonCenterLeft}}
)

// A reader remembers the sticks, so that a push is one step in a menu.
type reader struct {
	pads      []ebiten.GamepadID
	lastStick rules.Vec
}

func (r *reader) read() controls {
	r.pads = ebiten.AppendGamepadIDs(r.pads[:0])
	stick := rules.Vec{X: r.axis(ebiten.StandardGamepadAxisLeftStickHorizontal), Y: r.axis(ebiten.StandardGamepadAxisLeftStickVertical)}
	in := controls{
		Input: rules.Input{
			Move: rules.Vec{X: max(-1, min(stick.X+sign(r.held, left, right), 1)), Y: max(-1, min(stick.Y+sign(r.held, up, down), 1))},
			Fire: r.held(fire), Wave: r.pressed(wave),
		},
		stepX:   int(cmp.Or(sign(r.pressed, left, right), push(r.lastStick.X, stick.X))),
		stepY:   int(cmp.Or(sign(r.pressed, up, down), push(r.lastStick.Y, stick.Y))),
		confirm: r.pressed(confirm), back: r.pressed(back), typed: ebiten.AppendInputChars(nil),
		fullscreen: inpututil.IsKeyJustPressed(ebiten.KeyF11), closing: ebiten.IsWindowBeingClosed(),
	}
	r.lastStick = stick
	return in
}

func (r *reader) held(b binding) bool {
	return r.any(b, ebiten.IsKeyPressed, ebiten.IsStandardGamepadButtonPressed)
}

func (r *reader) pressed(b binding) bool {
	return r.any(b, inpututil.IsKeyJustPressed, inpututil.IsStandardGamepadButtonJustPressed)
}

func (r *reader) any(b binding, key func(ebiten.Key) bool, button func(ebiten.GamepadID, ebiten.StandardGamepadButton) bool) bool {
	for _, pad := range r.pads {
		for _, which := range b.buttons {
			if button(pad, which) {
				return true
			}
		}
	}
	return slices.ContainsFunc(b.keys, key)
}

func (r *reader) axis(axis ebiten.StandardGamepadAxis) float64 {
	for _, pad := range r.pads {
		if value := ebiten.StandardGamepadAxisValue(pad, axis); math.Abs(value) > stickDeadZone {
			return value
		}
	}
	return 0
}

func sign(is func(binding) bool, negative, positive binding) (sum float64) {
	if is(negative) {
		sum--
	}
	if is(positive) {
		sum++
	}
	return sum
}

// push is ±1 on the frame on which a stick passes halfway out.
func push(before, now float64) float64 {
	if math.Round(now) == math.Round(before) {
		return 0
	}
	return math.Round(now)
}
