// The keys and drops that work anywhere on the page, and the list of all keys.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { stopAll, toggle } from "./hear/voices";
import { load, togglePlay } from "./song/song";
import { chosen, view, views } from "./state/place";
import { attempt } from "./state/toasts";
import { isTyping, modifier } from "./ui/keys";
import { Dialog } from "./ui/parts";
import { saveAll, shown } from "./write/documents";

export const helping = signal(false);

const keys = [
  [`Space, or ${modifier}Enter anywhere`, "Play or stop"],
  [`${modifier}.`, "Stop all that this page plays"],
  ["1 to 5", "Go to a view"],
  ["A to L, W to O; Z and X", "Play an instrument; change its octave"],
  [`${modifier}S`, "Save the file; with Shift, all files"],
  ["Drag a number, or Alt+↑ and Alt+↓", "Change it and hear it; with Shift, finely"],
  ["Ctrl+Space", "Complete"],
  ["Hover, or F1", "Help on a word"],
  [`${modifier}click, ${modifier}B or F12`, "Go to the definition"],
  ["F8", "Go to the next problem"],
  ["Shift+Alt+F", "Format"],
  [`${modifier}F, ${modifier}/`, "Find and replace; comment out"],
  ["Double-click a slider", "Go back to the patch's value"],
];

export function Help(): VNode | null {
  const close = (): void => void (helping.value = false);
  if (!helping.value) return null;
  return (
    <Dialog title="Keys" onClose={close} onSubmit={close}>
      <dl class="facts">{keys.map(([key, action]) => [<dt>{key}</dt>, <dd>{action}</dd>])}</dl>
      <footer>
        <a class="grow" href="licenses.txt" target="_blank">Licences</a>
        <button type="submit" autofocus>Close</button>
      </footer>
    </Dialog>
  );
}

function playOrStop(): void {
  if (view.value === "Song") togglePlay();
  else if (chosen.value) toggle(chosen.value);
}

function save(all: boolean): void {
  if (all || view.value !== "Events") attempt(saveAll());
  else if (shown.value?.unsaved.value) attempt(shown.value.save());
}

function actionOf(event: KeyboardEvent): (() => void) | undefined {
  const key = event.key.toLowerCase();
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) return { enter: playOrStop, ".": stopAll, s: () => save(event.shiftKey) }[key];
  if (isTyping(event)) return undefined;
  // Space still presses a button, but one in the list of events has done its work by then.
  if (key === " ") return (event.target as Element).closest("button:not(.pick[aria-current=true]), [role=button], a") ? undefined : playOrStop;
  if (key === "?") return () => (helping.value = true);
  const numbered = views[Number(key) - 1];
  return numbered && (() => (view.value = numbered));
}

export function takeShortcuts(): void {
  addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const onDrop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation(); // The editor would take the file for text.
    view.value = "Song";
    load(file);
  };
  addEventListener("drop", onDrop, { capture: true });
}
