import { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { markProblems } from "../editor/problems";
import { call } from "../state/link";
import { placeText, project } from "../state/live";
import { edit } from "../state/place";
import { attempt } from "../state/toasts";
import { countText } from "../ui/numbers";
import { Prose } from "../ui/prose";
import type { Document } from "./document";

const scrolls = new WeakMap<Document, ReturnType<EditorView["scrollSnapshot"]>>();

export async function format(document: Document): Promise<void> {
  const text = document.text.value;
  const formatted = await call("format", { path: document.path, text });
  if (document.text.value === text) document.replace(formatted.text);
}

export function Editor({ document }: { document: Document }): VNode {
  const host = useRef<HTMLDivElement>(null);
  const { editor } = document;
  const problems = project.value?.problems;
  const revealing = document.revealing.value;

  useLayoutEffect(() => {
    host.current?.append(editor.dom);
    editor.dispatch({ effects: scrolls.get(document) });
    const remember = (): unknown => scrolls.set(document, editor.scrollSnapshot());
    editor.scrollDOM.addEventListener("scroll", remember);
    return () => {
      editor.scrollDOM.removeEventListener("scroll", remember);
      editor.dom.remove();
    };
  }, [document]);

  useLayoutEffect(() => {
    if (!revealing) return;
    editor.dispatch({ selection: { anchor: revealing.offset }, effects: EditorView.scrollIntoView(revealing.offset, { y: "start", yMargin: 64 }) });
    if (revealing.focus) editor.focus();
    document.revealing.value = undefined;
  }, [revealing]);

  useEffect(() => markProblems(editor, problems?.filter(({ path }) => path === document.path) ?? []), [document, problems]);

  const onKeyDown = (key: KeyboardEvent): void => {
    if (key.code !== "KeyF" || !key.altKey || !key.shiftKey || document.readOnly) return;
    key.preventDefault();
    attempt(format(document));
  };
  return <div class="editor" ref={host} onKeyDown={onKeyDown} />;
}

export function Problems(): VNode | null {
  const problems = project.value?.problems ?? [];
  const errors = problems.filter(({ warning }) => !warning).length;
  if (problems.length === 0) return null;
  return (
    <section class="problems" aria-label="Problems">
      <h2 class={errors ? "bad" : "warn"} aria-live="polite">
        {errors ? countText(errors, "error") : countText(problems.length, "warning")}
        {errors > 0 && <span class="hint">You hear the last version that had none.</span>}
      </h2>
      <div class="scroll">
        {problems.map((problem) => (
          <button type="button" class="quiet" disabled={!problem.path} onClick={() => edit(problem)}>
            <span class={problem.warning ? "warn" : "bad"}>{problem.path ? placeText(problem) : "project"}</span>
            <span>
              <Prose text={problem.message} /> {problem.hint && <span class="hint">— <Prose text={problem.hint} /></span>}
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
