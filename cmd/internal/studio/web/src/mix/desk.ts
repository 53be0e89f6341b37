// What the user has done at the desk: mutes, solos, and values written back into the patch.
import { computed, effect, signal } from "@preact/signals";
import type { BusInfo, Mix, ParamInfo } from "../protocol";
import { valueText } from "../hear/scale";
import { call, connected } from "../state/link";
import { mix, placeText, project } from "../state/live";
import { attempt, tell } from "../state/toasts";
import { openDocument } from "../write/documents";

export const buses = computed(() => project.value?.buses ?? []);
export const muted = signal<string[]>([]);
export const soloed = signal<string[]>([]);
export const chosenBus = signal("master");

const names = computed(() => buses.value.map(({ name }) => name).join(" "));

effect(() => {
  const exists = (name: string): boolean => names.value.split(" ").includes(name);
  if (connected.value) attempt(call("monitor", { muted: muted.value.filter(exists), soloed: soloed.value.filter(exists) }));
});

export function flip(list: typeof muted, name: string): void {
  list.value = list.value.includes(name) ? list.value.filter((other) => other !== name) : [...list.value, name];
}

export function readingOf({ name }: BusInfo): Mix["buses"][number] | undefined {
  return mix.value?.buses.find((bus) => bus.name === name);
}

/** Whether a value differs from the patch's by more than writing it down would round it. */
export function differs(value: number, written: number): boolean {
  return Math.abs(value - written) > 0.006 * Math.max(Math.abs(written), 1e-4);
}

/** Puts a value into the patch. The file is saved too, unless that would save other edits with it. */
export async function writeBack(bus: BusInfo, param: ParamInfo, value: number): Promise<void> {
  const ask = () => call("writeBack", { bus: bus.name, param: param.name, value });
  const document = await openDocument((await ask()).path);
  // The offsets must be those of the text that the editor has.
  await document.refresh();
  const text = document.text.value;
  const edit = await ask();
  if (edit.path !== document.path || document.text.value !== text) throw new Error("The patch changed meanwhile. Try again.");

  const hadEdits = document.unsaved.value;
  document.change(edit);
  const what = `${bus.name} ${param.name} = ${valueText(value, param.unit)}`;
  if (hadEdits) tell(`Put ${what} among your unsaved edits, at ${placeText(edit)}.`);
  else if (await document.save()) tell(`Wrote ${what} to ${placeText(edit)}.`);
}
