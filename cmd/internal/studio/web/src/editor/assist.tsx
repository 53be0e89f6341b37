// Completion, help and going to a definition, all answered by the daemon's language service.
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { At, Path } from "../protocol";
import { call } from "../state/link";
import { edit } from "../state/place";
import { attempt, tell } from "../state/toasts";
import { helpBox, Prose } from "../ui/prose";

function at(path: Path, state: EditorState, offset = state.selection.main.head): At {
  return { path, text: state.doc.toString(), offset };
}

// Help is a courtesy, so with no connection there is simply none.
const none = (): null => null;

async function complete(path: Path, context: CompletionContext): Promise<CompletionResult | null> {
  // A number is left alone, or Enter after it would add a unit.
  if (!context.explicit && !context.matchBefore(/(\b[a-z_]\w*|[^\d.]\.|"|\w\/)$/i)) return null;
  const found = await call("complete", at(path, context.state, context.pos)).catch(none);
  if (!found) return null;
  const options = found.options.map(({ label, kind, detail, doc, insert }, index) => ({
    label,
    type: kind,
    detail: kind,
    apply: insert,
    boost: 99 - Math.min(index, 198),
    info: detail || doc ? () => helpBox([detail && <pre>{detail}</pre>, doc && <p><Prose text={doc} /></p>]) : undefined,
  }));
  return { from: found.from, to: Math.max(found.to, context.pos), options, validFor: /^\w*$/ };
}

async function hover(path: Path, state: EditorState, offset: number): Promise<Tooltip | null> {
  const help = await call("hover", at(path, state, offset)).catch(none);
  if (!help) return null;
  const { signature, doc, example } = help;
  const dom = helpBox([signature && <pre>{signature}</pre>, doc && <p><Prose text={doc} /></p>, example && <pre class="example">{example}</pre>]);
  return { pos: help.from, end: help.to, above: true, create: () => ({ dom }) };
}

async function signature(path: Path, state: EditorState): Promise<Tooltip | null> {
  const found = await call("signature", at(path, state)).catch(none);
  if (!found) return null;
  const text = found.signature;
  const active = found.arguments[found.active] ?? "";
  const start = text.indexOf(active, found.arguments.slice(0, found.active).reduce((from, argument) => text.indexOf(argument, from) + argument.length, text.indexOf("(")));
  const dom = helpBox(<pre>{active && start >= 0 ? [text.slice(0, start), <b>{active}</b>, text.slice(start + active.length)] : text}</pre>);
  return { pos: state.selection.main.head, above: true, create: () => ({ dom }) };
}

const setTip = StateEffect.define<Tooltip | null>();

/** The tooltip at the cursor. It stays through typing, until the next answer replaces it. */
const tip = StateField.define<Tooltip | null>({
  create: none,
  update(last, transaction) {
    for (const effect of transaction.effects) if (effect.is(setTip)) return effect.value;
    if (last && transaction.docChanged) return { ...last, pos: transaction.changes.mapPos(last.pos), end: undefined };
    return transaction.selection ? null : last;
  },
  provide: (field) => showTooltip.from(field),
});

function showTip(view: EditorView, coming: Promise<Tooltip | null>): boolean {
  const { doc, selection } = view.state;
  void coming.then((tooltip) => {
    if (view.state.doc === doc && view.state.selection.eq(selection)) view.dispatch({ effects: setTip.of(tooltip) });
  });
  return true;
}

function goToDefinition(place: At): boolean {
  attempt(call("definition", place).then((span) => (span ? edit(span) : tell("Nothing here is declared in a patch."))));
  return true;
}

export function assistance(path: Path): Extension {
  return [
    autocompletion({ override: [(context) => complete(path, context)], icons: false }),
    hoverTooltip((view, offset) => hover(path, view.state, offset), { hideOnChange: true }),
    tip,
    EditorView.updateListener.of(({ view, state, transactions }) => {
      if (transactions.some((change) => change.isUserEvent("input") || change.isUserEvent("delete"))) showTip(view, signature(path, state));
    }),
    keymap.of([
      { key: "F1", run: (view) => showTip(view, hover(path, view.state, view.state.selection.main.head)) },
      { key: "F12", run: (view) => goToDefinition(at(path, view.state)) },
      { key: "Mod-b", run: (view) => goToDefinition(at(path, view.state)) },
      { key: "Escape", run: (view) => (view.dispatch({ effects: setTip.of(null) }), false) },
    ]),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && goToDefinition(at(path, view.state, view.posAtCoords(event, false))),
      blur: (_, view) => void showTip(view, Promise.resolve(null)),
    }),
  ];
}
