// The dialogs that make files: a new event, and a project from the library.
import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../state/link";
import { events, project } from "../state/live";
import { chosenName, edit } from "../state/place";
import { causeOf } from "../state/toasts";
import { Dialog } from "../ui/parts";
import { Prose } from "../ui/prose";

/** The library event that a new one starts from, while its dialog is open. "" is an empty file. */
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

function NewEvent({ initial }: { initial: string }): VNode {
  const [from, setFrom] = useState(initial);
  const [typed, setTyped] = useState("");
  const library = events.value.filter((event) => event.library);
  const name = typed.trim() || from || "sounds";
  const path = `${name}.burble`;
  const create = async (): Promise<void> => {
    await call("create", from ? { path, from, name } : { path });
    chosenName.value = name;
    edit({ path, from: 0 });
  };
  return (
    <Form title="New event" action="Create" work={create}>
      <label>
        Name
        <input autofocus spellcheck={false} placeholder={name} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
      </label>
      <label>
        Start from
        <select value={from} onChange={(event) => setFrom(event.currentTarget.value)}>
          {library.map((event) => <option value={event.name}>{event.name}</option>)}
          <option value="">an empty file</option>
        </select>
      </label>
      <p class="hint"><Prose text={`${library.find((event) => event.name === from)?.doc ?? ""} It will be written to \`${path}\`.`} /></p>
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
