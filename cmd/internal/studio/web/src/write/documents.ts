// The open files. Unsaved edits are kept in the browser too, so they outlast a reload of the page.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Path, Project, Text } from "../protocol";
import { call, connected, listen } from "../state/link";
import { project } from "../state/live";
import { attempt, tell } from "../state/toasts";
import { Document } from "./document";

export const documents = signal<Document[]>([]);
export const shown = signal<Document>();
export const unsaved = computed(() => documents.value.filter((document) => document.unsaved.value));

interface Kept {
  base: Text;
  text: string;
}

let shelf = ""; // The start of this project's keys in localStorage.
let greeted = false; // Whether this connection has been sent the drafts.

function find(path: Path): Document | undefined {
  return documents.peek().find((document) => document.path === path);
}

function add(document: Document): Document {
  const key = shelf + document.path;
  documents.value = [...documents.peek(), document];
  effect(() => {
    const kept: Kept = { base: document.base.value, text: document.text.value };
    try {
      if (document.unsaved.value) localStorage.setItem(key, JSON.stringify(kept));
      else localStorage.removeItem(key);
    } catch {
      tell(`The browser has no room for a spare copy of ${document.path}. Save it before you close the page.`, true);
    }
  });
  return document;
}

export async function openDocument(path: Path): Promise<Document> {
  const open = find(path);
  if (open) return open;
  const disk = await call("read", { path });
  const readOnly = project.peek()?.files.find((file) => file.path === path)?.readOnly ?? path.startsWith("library:");
  return find(path) ?? add(new Document(disk, readOnly));
}

export async function saveAll(): Promise<void> {
  for (const document of unsaved.value) {
    if (!(await document.save())) return;
  }
}

function enter(newShelf: string): void {
  shelf = newShelf;
  documents.value = [];
  shown.value = undefined;
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(shelf))) {
    const { base, text } = JSON.parse(localStorage.getItem(key) ?? "") as Kept;
    add(new Document(base, false, text));
    tell(`Brought back your unsaved edits to ${base.path}.`);
  }
}

function follow({ name, folder, libraryOnly, files }: Project): void {
  const wanted = JSON.stringify(["unsaved", folder, name, libraryOnly]);
  if (shelf !== wanted) enter(wanted);
  for (const document of documents.value.filter(({ readOnly }) => !readOnly)) {
    if (!greeted && document.unsaved.value) document.sendDraft();
    const known = document.theirs.value ?? document.base.value;
    if (known.version !== (files.find(({ path }) => path === document.path)?.version ?? "")) attempt(document.refresh());
  }
  greeted = true;
}

listen("project", (news) => untracked(() => follow(news)));
effect(() => {
  if (!connected.value) greeted = false;
});
addEventListener("beforeunload", (event) => {
  if (unsaved.value.length > 0) event.preventDefault();
});
