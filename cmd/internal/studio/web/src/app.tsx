import { useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { DebugView } from "./debug/view";
import { idsOf, stopAll } from "./hear/voices";
import { muted, soloed } from "./mix/desk";
import { MixView } from "./mix/view";
import { MusicView } from "./music/view";
import { Help, helping } from "./shortcuts";
import { SongView } from "./song/view";
import { connected } from "./state/link";
import { project, status } from "./state/live";
import { edit, view, views } from "./state/place";
import { dismiss, toasts } from "./state/toasts";
import { Icon, IconButton } from "./ui/icon";
import { modifier } from "./ui/keys";
import { countText } from "./ui/numbers";
import { Empty } from "./ui/parts";
import { Prose } from "./ui/prose";
import { Conflict } from "./write/conflict";
import { Creating } from "./write/creating";
import { unsaved } from "./write/documents";
import { EventsView } from "./write/view";

const bodies = { Events: EventsView, Mix: MixView, Music: MusicView, Song: SongView, Debug: DebugView };

function Health(): VNode {
  const now = status.value;
  if (!connected.value || !now) return <span class="health bad">Not connected</span>;
  if (now.outputLost) return <span class="health bad">The sound card is gone</span>;
  return (
    <span class="health figure" title={`Playing through ${now.output}`}>
      {countText(now.voices, "voice")} · load {Math.round(now.load * 100)}%
      {now.underruns > 0 && <span class="warn"> · {countText(now.underruns, "underrun")}</span>}
    </span>
  );
}

/** What would puzzle someone who is in another view: errors, unsaved files, and buses that are silenced. */
function Reminders(): VNode {
  const errors = project.value?.problems.filter(({ warning }) => !warning) ?? [];
  const [error] = errors;
  const [edited] = unsaved.value;
  const clear = (): void => void (muted.value = soloed.value = []);
  return (
    <>
      {error && <button type="button" class="quiet bad" onClick={() => (error.path ? edit(error) : (view.value = "Events"))}>{countText(errors.length, "error")}</button>}
      {edited && <button type="button" class="quiet warn" onClick={() => edit({ path: edited.path })}>{countText(unsaved.value.length, "unsaved file")}</button>}
      {muted.value.length + soloed.value.length > 0 && <button type="button" class="quiet warn" onClick={clear}>Clear mute and solo</button>}
    </>
  );
}

function TopBar(): VNode {
  return (
    <header class="top">
      <h1 title={project.value?.folder}>
        <img src="icon.svg" alt="" />
        Burble <span>{project.value?.name}</span>
      </h1>
      <nav aria-label="Views">
        {views.map((name, index) => (
          <button type="button" key={name} aria-current={view.value === name && "page"} aria-keyshortcuts={String(index + 1)} onClick={() => (view.value = name)}>{name}</button>
        ))}
      </nav>
      <Reminders />
      <Health />
      <button type="button" title={`Stop all that this page plays (${modifier}.)`} disabled={idsOf().length === 0} onClick={stopAll}><Icon name="stop" />Stop all</button>
      <button type="button" class="quiet" onClick={() => (helping.value = true)}>Keys</button>
    </header>
  );
}

function Toasts(): VNode {
  return (
    <div class="toasts" role="status">
      {toasts.value.map((toast) => (
        <div key={toast.text} class={toast.bad ? "failure" : ""}>
          <span><Prose text={toast.text} /></span>
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}

export function App(): VNode {
  useSignalEffect(() => {
    document.title = `${unsaved.value.length > 0 ? "• " : ""}${project.value?.name ?? ""} – Burble Studio`;
  });
  const Body = bodies[view.value];
  return (
    <>
      <TopBar />
      {project.value && !connected.value && (
        <div class="banner offline" role="alert">
          Burble is not answering, and the page keeps trying. Your unsaved edits are safe. If you started Burble anew, open the address that it printed.
        </div>
      )}
      <main>{project.value ? <Body /> : <Empty title="Connecting to Burble…">If this lasts, open the address that <code>burble studio</code> printed, with its token.</Empty>}</main>
      <Conflict />
      <Creating />
      <Help />
      <Toasts />
    </>
  );
}
