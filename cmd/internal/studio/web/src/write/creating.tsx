// The dialogs that make files: a new event, and a project from the library.
import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Path } from "../protocol";
import { call } from "../state/link";
import { events, project } from "../state/live";
import { chosenName, edit } from "../state/place";
import { causeOf } from "../state/toasts";
import { Dialog } from "../ui/parts";
import { Prose } from "../ui/prose";
import { openDocument } from "./documents";

/** The library event that a new one starts from, while its dialog is open. "" is a plain tone. */
export const creating = signal<string>();

function close(): void {
  creating.value = undefined;
}

function Form({ title, action, work, children }: { title: string; action: string; work: () => Promise<void>; children: ComponentChildren }): VNode {
  const [error, setError] = useState("");
  return (
    <Dialog title={title} onClose={close} onSubmit={() => void work().then(close, (cause: unknown) => setError(causeOf(cause)))}>
      {children}
      <p class="bad" role="alert"><Prose text={error} /></p>
      <footer>
        <button type="button" onClick={close}>Cancel</button>
        <button type="submit" class="primary">{action}</button>
      </footer>
    </Dialog>
  );
}

async function writeNew(path: Path, text: string): Promise<number> {
  const { saved } = await call("save", { path, text, base: "" });
  if (!saved) throw new Error(`${path} is already there, so nothing was written.`);
  return 0;
}

/** Leaves the file unsaved, and returns where the text begins. */
async function append(path: Path, text: string): Promise<number> {
  const document = await openDocument(path);
  const before = document.text.value;
  const gap = before === "" ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  document.change({ from: before.length, insert: gap + text });
  return before.length + gap.length;
}

function NewEvent({ initial }: { initial: string }): VNode {
  const { files = [], oneFile } = project.value ?? {};
  const own = files.filter(({ readOnly }) => !readOnly).map(({ path }) => path);
  const [from, setFrom] = useState(initial);
  const [typed, setTyped] = useState("");
  const [existing, setExisting] = useState(oneFile ? (own[0] ?? "") : "");
  const library = events.value.filter((event) => event.library);
  const name = typed.trim() || from || "sound";
  const create = async (): Promise<void> => {
    const text = from ? (await call("copyEvent", { from, name })).text : `event ${name} {\n  out = sine(440Hz) * -12dB\n}\n`;
    const path = existing || `${name}.burble`;
    const start = await (existing ? append : writeNew)(path, text);
    chosenName.value = name;
    edit({ path, from: start });
  };
  return (
    <Form title="New event" action="Create" work={create}>
      <label>
        Name
        <input autofocus spellcheck={false} pattern="\s*[\p{L}][\p{L}\d_]*\s*" title="Letters, digits and underscores, with a letter first" placeholder={name} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
      </label>
      <label>
        Start from
        <select value={from} onChange={(event) => setFrom(event.currentTarget.value)}>
          {library.map((event) => <option value={event.name}>{event.name}</option>)}
          <option value="">a plain tone</option>
        </select>
      </label>
      <p class="hint"><Prose text={library.find((event) => event.name === from)?.doc ?? ""} /></p>
      <label>
        Put it in
        <select value={existing} onChange={(event) => setExisting(event.currentTarget.value)}>
          {!oneFile && <option value="">a new file, {name}.burble</option>}
          {own.map((path) => <option value={path}>{path}</option>)}
        </select>
      </label>
    </Form>
  );
}

function Adopt(): VNode {
  const [folder, setFolder] = useState("sounds");
  return (
    <Form title="Copy the library into a folder" action="Copy and edit" work={async () => void (await call("adopt", { folder: folder.trim() }))}>
      <p class="hint">The library is built in, so it cannot be changed. The Studio will go on with your copy, in a new folder inside <code>{project.value?.folder}</code>.</p>
      <label>
        Folder
        <input autofocus required spellcheck={false} value={folder} onInput={(event) => setFolder(event.currentTarget.value)} />
      </label>
    </Form>
  );
}

export function Creating(): VNode | null {
  if (creating.value === undefined) return null;
  return project.value?.libraryOnly ? <Adopt /> : <NewEvent initial={creating.value} />;
}
