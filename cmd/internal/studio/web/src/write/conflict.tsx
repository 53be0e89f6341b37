import { MergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { looks } from "../editor/setup";
import type { Text } from "../protocol";
import { attempt } from "../state/toasts";
import { Dialog } from "../ui/parts";
import type { Document } from "./document";
import { documents } from "./documents";

function Comparison({ theirs, mine }: { theirs: string; mine: string }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const side = (doc: string, label: string) => ({ doc, extensions: [looks(label, true), EditorView.editable.of(false)] });
    const view = new MergeView({ a: side(theirs, "On disk"), b: side(mine, "Yours"), collapseUnchanged: { margin: 2 }, parent: host.current ?? undefined });
    return () => view.destroy();
  }, [theirs, mine]);
  return <div class="comparison" ref={host} />;
}

function Question({ document, theirs }: { document: Document; theirs: Text }): VNode {
  const close = (): void => void (document.asking.value = false);
  const deleted = theirs.version === "";
  return (
    <Dialog title={`${document.path} was ${deleted ? "deleted" : "changed"} outside the Studio`} onClose={close}>
      <p class="hint">Nothing has been overwritten. If you take the version on disk, Undo brings yours back.</p>
      <div class="halves"><h3>On disk</h3><h3>Yours</h3></div>
      <Comparison theirs={theirs.text} mine={document.text.value} />
      <footer>
        <button type="button" autofocus onClick={close}>Decide later</button>
        <button type="button" onClick={() => document.adopt(theirs)}>Take the version on disk</button>
        <button type="button" class="danger" onClick={() => attempt(document.save(theirs.version))}>Overwrite it with mine</button>
      </footer>
    </Dialog>
  );
}

/** Asks what to do about a file that has both unsaved edits and a newer version on disk. */
export function Conflict(): VNode | null {
  const document = documents.value.find(({ asking }) => asking.value);
  const theirs = document?.theirs.value;
  return theirs ? <Question key={document.path} {...{ document, theirs }} /> : null;
}
