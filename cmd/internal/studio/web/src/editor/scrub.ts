// Dragging a number, or nudging it from the keyboard, rewrites it in place.
import { isolateHistory } from "@codemirror/commands";
import { syntaxTree } from "@codemirror/language";
import { type ChangeSpec, type EditorState, type Extension, Prec, Transaction } from "@codemirror/state";
import { type Command, EditorView, keymap } from "@codemirror/view";

/** A number in the text. The range holds its sign and digits, but not its unit. */
interface Literal {
  from: number;
  to: number;
  text: string;
  unit: string;
}

const pixelsPerStep = 4;
const signedUnits = ["db", "st"];

function literalAt(state: EditorState, position: number): Literal | undefined {
  const tree = syntaxTree(state);
  const node = [tree.resolveInner(position, 1), tree.resolveInner(position, -1)].find(({ name }) => name === "number");
  const parts = node && /^(\d*\.?\d+)([a-z%]*)$/i.exec(state.sliceDoc(node.from, node.to));
  if (!node || !parts?.[1]) return undefined;
  // A minus is a sign unless a value comes before it. In `gain -3dB` only the spacing tells.
  const before = state.sliceDoc(state.doc.lineAt(node.from).from, node.from);
  const from = /(^|\s|[^\w)\]%"])-$/.test(before) ? node.from - 1 : node.from;
  const to = node.from + parts[1].length;
  return { from, to, text: state.sliceDoc(from, to), unit: (parts[2] ?? "").toLowerCase() };
}

/** The literal's text after some steps. A step is about a hundredth of its size, but a whole number stays whole unless `fine`. */
function stepped({ text, unit }: Literal, steps: number, fine: boolean): string {
  if (steps === 0) return text;
  const value = Number(text);
  const written = text.split(".")[1]?.length ?? 0;
  const size = value === 0 ? -1 : Math.floor(Math.log10(Math.abs(value) / 2));
  const signed = signedUnits.includes(unit);
  const whole = written === 0 && unit === "" && Math.abs(value) > 1;
  const coarse = signed ? -Math.min(written, 1) : Math.max(size - 1, whole ? 0 : -Math.max(written, 2));
  const exponent = fine ? coarse - 1 : coarse;
  const next = value + steps * 10 ** exponent;
  // A frequency or a time stops short of 0, where it would mean nothing.
  const least = unit === "" || signed || value < 0 ? -Infinity : Math.min(value, 10 ** exponent);
  const decimals = Math.max(written, -exponent);
  return Number(Math.max(next, least).toFixed(decimals)).toFixed(decimals);
}

function startDrag(press: MouseEvent, view: EditorView, onStep: () => void): boolean {
  const onNumber = press.target instanceof Element && press.target.closest(".tok-number");
  if (!onNumber || press.button !== 0 || press.detail > 1 || view.state.readOnly) return false;
  const position = view.posAtCoords(press, false);
  const literal = literalAt(view.state, position);
  if (!literal) return false;

  view.focus();
  view.dispatch({ selection: { anchor: position } });
  let shown = literal.text;
  let expected = view.state.doc;
  const over = new AbortController();
  const replacement = (old: string, insert: string): ChangeSpec => ({ from: literal.from, to: literal.from + old.length, insert });
  const unrecorded = Transaction.addToHistory.of(false);
  const move = (event: MouseEvent): void => {
    const text = stepped(literal, Math.trunc((event.clientX - press.clientX) / pixelsPerStep), event.shiftKey);
    if (text === shown || view.state.doc !== expected) return; // The file may be replaced in mid-drag.
    view.dispatch({ changes: replacement(shown, text), annotations: unrecorded });
    shown = text;
    expected = view.state.doc;
    onStep();
  };
  const finish = (): void => {
    over.abort();
    if (shown === literal.text || view.state.doc !== expected) return;
    // The whole drag is one step to undo. Going back and forth in one update keeps the old value from being heard.
    const back = view.state.update({ changes: replacement(shown, literal.text), annotations: unrecorded });
    view.dispatch([back, back.state.update({ changes: replacement(literal.text, shown), annotations: isolateHistory.of("full") })]);
  };
  addEventListener("mousemove", move, { signal: over.signal });
  addEventListener("mouseup", finish, { signal: over.signal });
  return true;
}

function nudge(steps: number, fine: boolean, onStep: () => void): Command {
  return (view) => {
    const literal = literalAt(view.state, view.state.selection.main.head);
    if (!literal || view.state.readOnly) return false;
    const insert = stepped(literal, steps, fine);
    view.dispatch({ changes: { from: literal.from, to: literal.to, insert }, selection: { anchor: literal.from + insert.length } });
    onStep();
    return true;
  };
}

export function scrubbing(onStep: () => void): Extension {
  return [
    EditorView.domEventHandlers({ mousedown: (press, view) => startDrag(press, view, onStep) }),
    Prec.high(
      keymap.of([
        { key: "Alt-ArrowUp", run: nudge(1, false, onStep), shift: nudge(1, true, onStep) },
        { key: "Alt-ArrowDown", run: nudge(-1, false, onStep), shift: nudge(-1, true, onStep) },
      ]),
    ),
  ];
}
