import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { kindOf } from "../hear/player";
import { idsOf, start, stop } from "../hear/voices";
import type { EventInfo, Path } from "../protocol";
import { events, project } from "../state/live";
import { choose, chosen, edit, view } from "../state/place";
import { arrow } from "../ui/drag";
import { Icon, IconButton } from "../ui/icon";
import { Search } from "../ui/parts";
import { creating } from "./creating";
import { shown, unsaved } from "./documents";

const filter = signal("");

function EventRow({ event }: { event: EventInfo }): VNode {
  const ids = idsOf(event.name);
  const current = event.name === chosen.value?.name;
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (current) row.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (
    <div ref={row} class={`entry ${ids.length ? "playing" : ""}`}>
      <button type="button" class="quiet pick" aria-current={current} title={`${event.name}\n${event.doc ?? ""}`.trim()} onClick={() => choose(event)}>
        <Icon name={kindOf(event)} />
        <span>{event.name}</span>
      </button>
      {(current || view.value !== "Events" || ids.length > 0) && (
        <IconButton icon={ids.length ? "stop" : "play"} label={`${ids.length ? "Stop" : "Play"} ${event.name}`} onClick={() => (ids.length ? stop(ids) : start(event))} />
      )}
    </div>
  );
}

function folderOf(path: Path): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

function FileRow({ path }: { path: Path }): VNode {
  const broken = project.value?.problems.some((problem) => problem.path === path && !problem.warning);
  return (
    <button type="button" class={`quiet pick file ${broken ? "bad" : ""}`} aria-current={shown.value?.path === path && "page"} title={path} onClick={() => edit({ path })}>
      <Icon name="file" />
      <span>{path.slice(folderOf(path).length)}</span>
      {unsaved.value.some((document) => document.path === path) && <i class="unsaved" role="img" aria-label="unsaved" />}
    </button>
  );
}

/** The arrow keys walk the list. */
function walk(key: KeyboardEvent): void {
  const picks = [...(key.currentTarget as Element).querySelectorAll<HTMLElement>(".pick")];
  const step = arrow(key)?.y;
  if (step) picks[picks.indexOf(key.target as HTMLElement) + step]?.focus();
}

const shelves = { loop: "Loops", oneshot: "One-shots", instrument: "Instruments", piece: "Music" };

/** The project's files with their events, and then the library. */
export function Browser(): VNode {
  const matches = (text: string): boolean => text.toLowerCase().includes(filter.value.trim().toLowerCase());
  const listed = events.value.filter((event) => matches(event.name) && (view.value !== "Music" || event.piece));
  const paths = new Set([...(project.value?.files.filter(({ readOnly }) => !readOnly) ?? []), ...unsaved.value].map(({ path }) => path));
  const files = [...paths].sort((a, b) => folderOf(a).localeCompare(folderOf(b))).map((path) => ({ path, own: listed.filter(({ span }) => span?.path === path) }));
  const shownFiles = files.filter(({ path, own }) => own.length > 0 || (view.value === "Events" && matches(path)));
  const library = listed.filter((event) => event.library);
  return (
    <nav class="browser" aria-label="Files and events">
      <div class="row">
        <Search label="Find an event" value={filter.value} onChange={(text) => (filter.value = text)} />
        <IconButton icon="plus" label="New event" onClick={() => (creating.value = chosen.value?.library ? chosen.value.name : (events.value.find((event) => event.library)?.name ?? ""))} />
      </div>
      <div class="scroll" onKeyDown={walk}>
        {shownFiles.map(({ path, own }, index) => (
          <div key={path} class="own">
            {(index === 0 || folderOf(path) !== folderOf(shownFiles[index - 1]?.path ?? "")) && <h3>{["Project", ...path.split("/").slice(0, -1)].join(" · ")}</h3>}
            <FileRow path={path} />
            {own.map((event) => <EventRow key={event.name} event={event} />)}
          </div>
        ))}
        {Object.entries(shelves).map(([kind, title]) => {
          const shelf = library.filter((event) => kindOf(event) === kind);
          return shelf.length > 0 && [<h3>Library · {title}</h3>, shelf.map((event) => <EventRow key={event.name} event={event} />)];
        })}
        {shownFiles.length + library.length === 0 && <p class="hint">Nothing has that in its name.</p>}
      </div>
    </nav>
  );
}
