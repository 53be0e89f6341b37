import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import type { Problem } from "../protocol";
import { helpBox, Prose } from "../ui/prose";

/** Underlines a file's problems in its editor. */
export function markProblems(editor: EditorView, problems: Problem[]): void {
  const end = editor.state.doc.length;
  const diagnostics = problems.map(
    ({ from, to, message, hint, warning }): Diagnostic => ({
      from: Math.min(from, end),
      to: Math.min(to, end),
      severity: warning ? "warning" : "error",
      message,
      renderMessage: () => helpBox([<p><Prose text={message} /></p>, hint && <p class="hint"><Prose text={hint} /></p>]),
    }),
  );
  editor.dispatch(setDiagnostics(editor.state, diagnostics));
}
