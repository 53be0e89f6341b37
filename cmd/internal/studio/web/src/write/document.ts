import { isolateHistory } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import type { ChangeSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, signal } from "@preact/signals";
import { extensionsFor } from "../editor/setup";
import type { Path, Text } from "../protocol";
import { call, connected } from "../state/link";
import { attempt } from "../state/toasts";

/** An open file: its editor, and how that stands to the disk. */
export class Document {
  readonly path: Path;
  readonly editor: EditorView;
  readonly text = signal("");
  /** The file as it was when the edits began. */
  readonly base;
  /** What another editor has saved since, if that clashes with unsaved edits. */
  readonly theirs = signal<Text>();
  /** The user is being asked which of the two to keep. */
  readonly asking = signal(false);
  readonly unsaved = computed(() => this.text.value !== this.base.value.text);
  /** A place to scroll to, once the editor is on screen. */
  readonly revealing = signal<{ offset: number; focus: boolean }>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    base: Text,
    readonly readOnly: boolean,
    text = base.text,
  ) {
    this.path = base.path;
    this.base = signal(base);
    this.text.value = text;
    const onChange = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      this.text.value = state.doc.toString();
      this.sendDraft();
    });
    this.editor = new EditorView({ doc: text, extensions: [extensionsFor(this.path, readOnly), onChange] });
  }

  /** Has the daemon check and play the unsaved text, or go back to the disk if there is none. */
  sendDraft(): void {
    if (connected.peek() && !this.readOnly) attempt(call("draft", { path: this.path, text: this.unsaved.peek() ? this.text.peek() : null }));
  }

  reveal(offset: number, focus: boolean): void {
    this.revealing.value = { offset: Math.min(offset, this.editor.state.doc.length), focus };
  }

  /** Makes a change that is one step to undo. */
  change(changes: ChangeSpec): void {
    this.editor.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /** Changes only what differs, so that the cursor keeps its place. */
  replace(text: string): void {
    this.change(diff(this.text.peek(), text, { scanLimit: 5000 }).map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: text.slice(fromB, toB) })));
  }

  /** Takes the disk's text in place of the editor's. Undo brings that back. */
  adopt(disk: Text): void {
    this.rebase(disk);
    this.replace(disk.text);
    this.sendDraft();
  }

  /** Follows a change on disk, unless that would lose edits. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const disk = await call("read", { path: this.path });
      if (disk.version === this.base.value.version) this.rebase(disk);
      else if (!this.unsaved.value || disk.text === this.text.value) this.adopt(disk);
      else this.theirs.value = disk;
    });
  }

  /** Writes the file if the disk still has the version `over`, which is by default the base's. Otherwise it asks. */
  save(over?: string): Promise<boolean> {
    return this.inTurn(async () => {
      const { path } = this;
      const text = this.text.value;
      const outcome = await call("save", { path, text, base: over ?? this.base.value.version });
      if (outcome.saved) {
        this.rebase({ path, text, version: outcome.version });
        this.sendDraft();
      } else {
        this.theirs.value = outcome.theirs;
        this.asking.value = true;
      }
      return outcome.saved;
    });
  }

  private rebase(disk: Text): void {
    this.base.value = disk;
    this.theirs.value = undefined;
    this.asking.value = false;
  }

  /** Reads and saves take turns, so that a save of ours is never taken for another editor's. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work, work);
    this.turn = result;
    return result;
  }
}
