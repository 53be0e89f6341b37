// The dropped song: sending it, having it analysed, and playing it.
import { computed, effect, signal, untracked } from "@preact/signals";
import { idsOf, start, stop } from "../hear/voices";
import type { Band, Song } from "../protocol";
import { address, call, connected } from "../state/link";
import { events, music } from "../state/live";
import { causeOf, tell } from "../state/toasts";
import { clamp } from "../ui/numbers";

export const song = signal<{ file: File; id: string; analysis: Song }>();
/** As the user has them, which the analysis may not have caught up with. */
export const bands = signal<Band[]>([]);
/** What the daemon is busy with, or "". */
export const work = signal("");
/** The stretch that is on screen, in seconds. */
export const stretch = signal({ from: 0, to: 1 });
/** Where Play starts, in seconds. */
export const cursor = signal(0);
export const playhead = computed(() => music.value?.pieces.find(({ id }) => idsOf("song").includes(id))?.songSeconds ?? undefined);

const shortestStretch = 1;
const tuningRestMs = 250;
let turn = 0; // Counts the requests, so that only the latest one's answer is shown.
let tuning: number | undefined;

export function look(from: number, length: number): void {
  const whole = song.value?.analysis.seconds ?? 1;
  const shown = Math.min(Math.max(length, shortestStretch), whole);
  const start = clamp(from, 0, whole - shown);
  stretch.value = { from: start, to: start + shown };
}

async function post(file: File): Promise<string> {
  const response = await fetch(address("song"), { method: "POST", body: file });
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { song: string }).song;
}

async function analyze(file: File, known: string | undefined, wanted: Band[] | undefined): Promise<void> {
  const mine = ++turn;
  work.value = `Analysing ${file.name}…`;
  try {
    const id = known ?? (await post(file));
    const analysis = await call("analyze", { song: id, bands: wanted });
    if (mine !== turn) return;
    song.value = { file, id, analysis };
    if (wanted) return;
    bands.value = analysis.bands.map(({ name, low, high, sensitivity }) => ({ name, low, high, sensitivity }));
    cursor.value = 0;
    look(0, 30);
  } catch (error) {
    if (mine === turn) tell(`${file.name}: ${causeOf(error)}`, true);
  } finally {
    if (mine === turn) work.value = "";
  }
}

export function load(file: File): void {
  clearTimeout(tuning);
  stop(idsOf("song"));
  void analyze(file, undefined, undefined);
}

export function tune(next: Band[]): void {
  bands.value = next;
  clearTimeout(tuning);
  tuning = setTimeout(() => song.value && void analyze(song.value.file, song.value.id, next), tuningRestMs);
}

/** Plays from the start of the bar that the cursor is in. */
export function play(): void {
  const event = events.value.find(({ name, params }) => name === "song" && params.some((param) => param.name === "name"));
  if (!event) return tell("The project has its own event called song, which hides the one that plays a dropped song.", true);
  const bar = song.value?.analysis.downbeats.findLastIndex((time) => time <= cursor.value) ?? 0;
  stop(idsOf("song"));
  start(event, { name: "studio", bar: Math.max(bar, 0) });
}

export function togglePlay(): void {
  if (idsOf("song").length > 0) stop(idsOf("song"));
  else if (song.value) play();
}

// A song belongs to the socket's session, so a new connection needs it again.
effect(() => {
  if (connected.value) untracked(() => song.value && void analyze(song.value.file, undefined, bands.value));
});
