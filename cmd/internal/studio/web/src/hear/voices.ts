// The instances that this page plays, and the settings of each event's controls.
import { effect, signal } from "@preact/signals";
import type { EventInfo, Params, Path, Value } from "../protocol";
import { connected, listen } from "../state/link";
import { events, mix, project } from "../state/live";
import { assignments, deliver, send, word } from "../state/messages";
import { chosen } from "../state/place";
import { attempt, tell } from "../state/toasts";

/** To the right of the listener and ahead of it, in the project's units. */
export interface Spot {
  right: number;
  ahead: number;
}

interface Settings {
  /** Only those that the user has moved, so that the rest follow the patch. */
  params: Params;
  spot?: Spot;
  repeat?: boolean;
}

const repeatGapMs = 150;
const settings = signal(new Map<string, Settings>());
/** The event of each live ID. */
const live = signal(new Map<string, string>());
const timers = new Map<string, number>();
let started = 0;

/** What the page's instances have lately emitted. */
export const emitted = signal<{ event: string; text: string }[]>([]);

export function settingsOf({ name }: EventInfo): Settings {
  return settings.value.get(name) ?? { params: {} };
}

export function adjust(event: EventInfo, change: Partial<Settings>): void {
  settings.value = new Map(settings.value).set(event.name, { ...settingsOf(event), ...change });
}

export function idsOf(event?: string): string[] {
  return [...live.value].filter(([, name]) => event === undefined || name === event).map(([id]) => id);
}

/** The user's values, without those that an edit has made meaningless. */
export function paramsOf(event: EventInfo): Params {
  const fits = ([name, value]: [string, Value]): boolean =>
    event.params.some((param) => param.name === name && typeof param.default === typeof value && (param.choices?.includes(String(value)) ?? true));
  return Object.fromEntries(Object.entries(settingsOf(event).params).filter(fits));
}

function position({ right, ahead }: Spot): Params {
  const axes = project.value?.axes;
  const along = (axis: 0 | 1 | 2): number => (mix.value?.listener[axis] ?? 0) + right * (axes?.right[axis] ?? 0) + ahead * (axes?.forward[axis] ?? 0);
  return { x: along(0), y: along(1), z: along(2) };
}

function forget(ids: string[]): void {
  live.value = new Map([...live.value].filter(([id]) => !ids.includes(id)));
}

export function start(event: EventInfo, extra: Params = {}): string {
  const id = `${event.name}-${++started}`;
  const { spot } = settingsOf(event);
  live.value = new Map(live.value).set(id, event.name);
  const starting = deliver(`start ${id} ${event.name} ${assignments({ ...paramsOf(event), ...(spot && position(spot)), ...extra })}`);
  starting.catch(() => forget([id]));
  attempt(starting);
  return id;
}

export function stop(ids: string[], how: "" | "now" = ""): void {
  for (const id of ids) clearTimeout(timers.get(live.value.get(id) ?? ""));
  forget(ids);
  send(...ids.map((id) => `stop ${id} ${how}`));
}

export function stopAll(): void {
  timers.forEach((timer) => clearTimeout(timer));
  stop(idsOf(), "now");
}

/** A oneshot plays once more, unless it is repeating. Anything else starts or stops. */
export function toggle(event: EventInfo): void {
  const ids = idsOf(event.name);
  if (ids.length === 0 || (event.oneshot && !settingsOf(event).repeat)) start(event);
  else stop(ids);
}

function setAll(event: EventInfo, params: Params): void {
  if (Object.keys(params).length > 0) send(...idsOf(event.name).map((id) => `set ${id} ${assignments(params)}`));
}

export function setParam(event: EventInfo, name: string, value: Value): void {
  adjust(event, { params: { ...settingsOf(event).params, [name]: value } });
  setAll(event, { [name]: value });
}

export function resetParams(event: EventInfo): void {
  const moved = paramsOf(event);
  adjust(event, { params: {} });
  setAll(event, Object.fromEntries(event.params.filter(({ name }) => name in moved).map((param) => [param.name, param.default])));
}

export function place(event: EventInfo, spot?: Spot): void {
  adjust(event, { spot });
  setAll(event, position(spot ?? { right: 0, ahead: 0 }));
}

/** Sends a command, to a new instance if none is playing. */
export function command(event: EventInfo, name: string, args: Value[]): void {
  if (idsOf(event.name).length === 0) start(event);
  send(...idsOf(event.name).map((id) => `send ${id} ${name} ${args.map(word).join(" ")}`));
}

function playSoon(name: string): void {
  clearTimeout(timers.get(name));
  const again = (): void => {
    const event = events.value.find((other) => other.name === name);
    if (event && idsOf(name).length === 0) start(event);
  };
  timers.set(name, setTimeout(again, repeatGapMs));
}

/** Plays the chosen oneshot while a number in its file is dragged, since it would otherwise be over. */
export function audition(path: Path): void {
  const event = chosen.value;
  if (event?.oneshot && event.span?.path === path && idsOf(event.name).length === 0) start(event);
}

listen("notifications", (notifications) => {
  for (const { type, id = "", event = "", child, reason, name, args, message } of notifications) {
    if (type === "error") tell(message ?? "", true);
    if (type === "emit") emitted.value = [...emitted.value.slice(-19), { event: live.value.get(id) ?? event, text: `${name}(${args?.map(word).join(", ") ?? ""})` }];
    if ((type !== "ended" && type !== "dropped") || child || !live.value.has(id)) continue;
    forget([id]);
    if (type === "dropped" || reason === "not finite") tell(`${event} ${type === "dropped" ? "was dropped" : "ended"}: ${reason}.`, true);
    else if (reason === "finished" && settings.value.get(event)?.repeat) playSoon(event);
  }
});

// The daemon fades a session's instances when its socket closes.
effect(() => {
  if (!connected.value) live.value = new Map();
});
