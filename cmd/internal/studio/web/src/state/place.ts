// Where the user is: the view, the event and the file.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { EventInfo, Path, Span } from "../protocol";
import { openDocument, shown } from "../write/documents";
import { events, project } from "./live";
import { attempt } from "./toasts";

export const views = ["Events", "Mix", "Music", "Song", "Debug"] as const;
export const faces = ["Code", "Graph", "Both"] as const;

export const view = signal<(typeof views)[number]>("Events");
export const face = signal<(typeof faces)[number]>("Code");
export const chosenName = signal("");

/** While the chosen name is missing, as in the middle of a renaming, the first event of the shown file stands in. */
export const chosen = computed(
  () => events.value.find(({ name }) => name === chosenName.value) ?? events.value.find(({ span }) => span?.path === shown.value?.path) ?? events.value[0],
);

let lastAsked: Path | undefined;

async function show(path: Path, offset?: number, focus = false): Promise<void> {
  lastAsked = path;
  const document = await openDocument(path);
  if (lastAsked !== path) return;
  shown.value = document;
  if (offset !== undefined) document.reveal(offset, focus);
}

export function choose(event: EventInfo): void {
  chosenName.value = event.name;
  if (event.span) attempt(show(event.span.path, event.span.from));
}

/** Opens a file in the editor, and puts the cursor at `from` if that is given. */
export function edit({ path, from }: Pick<Span, "path"> & Partial<Span>): void {
  view.value = "Events";
  if (face.value === "Graph") face.value = "Code";
  if (from === undefined && chosen.value?.span?.path !== path) {
    chosenName.value = events.value.find(({ span }) => span?.path === path)?.name ?? chosenName.value;
  }
  attempt(show(path, from, true));
}

const home = computed(() => project.value && `${project.value.libraryOnly} ${project.value.folder}`);

// A project opens on its first event or, if it is broken, on its first problem.
effect(() => {
  if (home.value === undefined) return;
  untracked(() => {
    const problem = project.value?.problems.find(({ path, warning }) => path && !warning);
    if (problem) attempt(show(problem.path, problem.from));
    else if (chosen.value) choose(chosen.value);
  });
});
