import type { VNode } from "preact";
import { Player } from "../hear/player";
import { SignalGraph } from "../see/graph";
import { Probe, probed } from "../see/probe";
import { Scopes } from "../see/scopes";
import { events, project } from "../state/live";
import { chosen, face, faces } from "../state/place";
import { attempt } from "../state/toasts";
import { modifier } from "../ui/keys";
import { Segmented } from "../ui/parts";
import { Browser } from "./browser";
import { creating } from "./creating";
import type { Document } from "./document";
import { shown } from "./documents";
import { Editor, format, Problems } from "./editor";

function FileTools({ document }: { document: Document }): VNode {
  if (document.readOnly) {
    const inFile = events.value.filter(({ span }) => span?.path === document.path);
    const source = inFile.find((event) => event === chosen.value) ?? inFile[0];
    return (
      <>
        <span class="tag">read-only</span>
        <span class="grow" />
        {source && (
          <button type="button" class="accent" onClick={() => (creating.value = source.name)}>
            {project.value?.libraryOnly ? "Copy the library to edit it" : "Copy into the project"}
          </button>
        )}
      </>
    );
  }
  const unsaved = document.unsaved.value;
  const gone = document.base.value.version === "";
  return (
    <>
      <span class={unsaved ? "tag warn" : "hint"} role="status">{unsaved ? "unsaved" : gone ? "not on disk" : "saved"}</span>
      <span class="grow" />
      {unsaved && <button type="button" class="quiet" title="Go back to the saved text. Undo brings the edits back." onClick={() => document.adopt(document.theirs.value ?? document.base.value)}>Revert</button>}
      <button type="button" class="quiet" title="Shift+Alt+F" onClick={() => attempt(format(document))}>Format</button>
      <button type="button" class={unsaved ? "accent" : ""} title={`${modifier}S`} disabled={!unsaved} onClick={() => attempt(document.save())}>Save</button>
    </>
  );
}

export function EventsView(): VNode {
  const document = shown.value;
  const event = chosen.value;
  return (
    <>
      <Browser />
      <div class="stage">
        <header class="toolbar">
          <h2>{document?.path.replace(/^library:/, "library / ")}</h2>
          {document ? <FileTools document={document} /> : <span class="grow" />}
          <Segmented label="Show" options={faces} value={face.value} onChange={(value) => (face.value = value)} />
        </header>
        {document?.theirs.value && (
          <div class="banner" role="alert">
            This file has changed on disk since your edits began.
            <button type="button" onClick={() => (document.asking.value = true)}>Compare</button>
          </div>
        )}
        {face.value !== "Graph" && (document ? <Editor document={document} /> : <div class="editor" />)}
        {face.value !== "Code" && event && <SignalGraph key={event.name} event={event} />}
        <Problems />
        {face.value !== "Code" && event && probed.value ? <Probe key={`probe ${event.name}`} event={event} node={probed.value} /> : <Scopes />}
      </div>
      {event && <Player key={event.name} event={event} />}
    </>
  );
}
