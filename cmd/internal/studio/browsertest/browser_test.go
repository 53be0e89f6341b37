// Package browsertest uses the Studio in Chromium, as a sound designer would.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"burble/internal/testrig"
)

// patience is long because a busy machine is slow, and costs nothing when all goes well.
const patience = time.Minute

var closeBrowser = func() {}

// browser serves all the tests. They take turns, since only the tab in front is drawn and given keys.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], // these add --no-sandbox only for root
		chromedp.ExecPath("chromium"), chromedp.StartTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	closeBrowser = func() {
		_ = chromedp.Cancel(ctx) // release kills what is left
		release()
	}
	return ctx, chromedp.Do(ctx)
})

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

type tab struct {
	t     testing.TB
	ctx   context.Context
	close func()
}

// openTab fails the test if the page throws, or breaks its content policy.
func openTab(t testing.TB, url string) *tab {
	t.Helper()
	testrig.Need(t, "chromium")
	parent, err := browser()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := chromedp.NewContext(parent)
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("the page says: %v", message)
			}
		}
	})
	p := &tab{t, ctx, func() { cancel(); reading.Wait() }}
	t.Cleanup(p.close)
	p.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(url))
	return p
}

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(steps...))
}

// js fills each %s of an expression with a text in quotes.
func js(format string, texts ...string) string {
	var literals []any
	for _, text := range texts {
		literal, _ := json.Marshal(text) // any string can be
		literals = append(literals, literal)
	}
	return fmt.Sprintf(format, literals...)
}

func evaluate[T any](p *tab, expression string) T {
	p.t.Helper()
	return run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// await waits until an expression is truthy.
func (p *tab) await(expression string) {
	p.t.Helper()
	for end := time.Now().Add(patience); !evaluate[bool](p, "Boolean("+expression+")"); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			p.t.Fatalf("waited in vain for %s on a page that reads:\n%s", expression, evaluate[string](p, "document.body.innerText"))
		}
	}
}

// The next three give expressions for elements.

// control is the first that can be used and has a label.
func control(label string) string {
	return js(`[...(document.querySelector("dialog") ?? document).querySelectorAll(":enabled, [tabindex]")].find(
		(e) => (e.ariaLabel ?? e.labels?.[0]?.firstChild.data ?? e.textContent) === %s)`, label)
}

// showing is the first that a selector finds with a text in it.
func showing(selector, text string) string {
	return js(`[...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s))`, selector, text)
}

const editor = `document.querySelector(".editor .cm-content")`

func (p *tab) see(selector, text string) {
	p.t.Helper()
	p.await(showing(selector, text))
}

func (p *tab) focus(element string) {
	p.t.Helper()
	p.await("((e) => (e?.focus(), e && e === document.activeElement))(" + element + ")")
}

// keys sends each character with its key, as a keyboard does, so that a page which takes the key gets no character.
func (p *tab) keys(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if len(events) == 3 && len(modifiers) == 0 {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers...)(event)
			call(p, input.DispatchKeyEvent, *event)
		}
	}
}

// press works a button from the keyboard.
func (p *tab) press(label string) {
	p.t.Helper()
	p.focus(control(label))
	p.keys(kb.Enter)
}

// fill replaces the text of a field, and ends with Enter.
func (p *tab) fill(label, text string) {
	p.t.Helper()
	p.focus(control(label))
	p.keys("a", kb.ModifierCtrl)
	p.keys(text + kb.Enter)
}

// seek puts the editor's cursor after a text, with the arrow keys. No line may be wrapped.
func (p *tab) seek(text string) {
	p.t.Helper()
	p.see(".editor", text)
	p.focus(editor)
	before, _, _ := strings.Cut(p.text(), text)
	lines := strings.Split(before+text, "\n")
	p.keys(kb.Home, kb.ModifierCtrl)
	p.keys(strings.Repeat(kb.ArrowDown, len(lines)-1) + strings.Repeat(kb.ArrowRight, len(lines[len(lines)-1])))
}

// text returns the editor's, if it all fits on the screen.
func (p *tab) text() string {
	p.t.Helper()
	return evaluate[string](p, "[..."+editor+`.children].map((line) => line.textContent).join("\n")`)
}

type point struct{ X, Y float64 }

// pointIn returns a place in an element, by shares of its width and height.
func (p *tab) pointIn(element string, across, down float64) point {
	p.t.Helper()
	p.await(element)
	return evaluate[point](p, fmt.Sprintf(`document.fonts.ready.then(() => {
		const e = %s;
		e.scrollIntoView({ block: "nearest" });
		const { x, y, width, height } = e.getBoundingClientRect();
		return { X: x + %v * width, Y: y + %v * height };
	})`, element, across, down))
}

func (p *tab) mouse(what input.DispatchMouseEventType, at point) {
	p.t.Helper()
	p.do(chromedp.MouseEvent(what, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// hold presses the mouse at one place and moves it to another, and returns the way to let go.
func (p *tab) hold(from, to point) (release func()) {
	p.t.Helper()
	p.mouse(input.DispatchMouseEventTypeMousePressed, from)
	p.mouse(input.DispatchMouseEventTypeMouseMoved, to)
	return func() { p.mouse(input.DispatchMouseEventTypeMouseReleased, to) }
}

func (p *tab) click(at point) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(at.X, at.Y))
}

func call[Params, Result any](p *tab, command cdp.Command[Params, Result], params Params) Result {
	p.t.Helper()
	return run(p, func(ctx context.Context, target *chromedp.Target) (Result, error) {
		return cdp.Call(ctx, target, command, params)
	})
}
