import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { audition } from "../hear/voices";
import type { Path } from "../protocol";
import { assistance } from "./assist";
import { highlighting } from "./language";
import { scrubbing } from "./scrub";

/** What any view of a patch has. The colours are in style/editor.css. */
export function looks(label: string, readOnly: boolean): Extension {
  return [
    highlighting,
    lineNumbers(),
    highlightSpecialChars(),
    EditorView.lineWrapping,
    EditorView.darkTheme.of(true),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.editorAttributes.of({ class: readOnly ? "read-only" : "writable" }),
    EditorState.readOnly.of(readOnly),
  ];
}

/** Tab is not taken for indenting, so that it still leads out of the editor. Mod-Enter belongs to the page. */
export function extensionsFor(path: Path, readOnly: boolean): Extension {
  const editing = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
  return [
    looks(`Text of ${path}`, readOnly),
    history(),
    drawSelection(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    tooltips({ position: "fixed" }),
    assistance(path),
    scrubbing(() => audition(path)),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...editing, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
  ];
}
