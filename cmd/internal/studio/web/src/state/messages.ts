// Messages to the engine, written as a score would.
import type { Params, Value } from "../protocol";
import { call } from "./link";
import { attempt } from "./toasts";

export function word(value: Value): string {
  return typeof value === "number" ? String(value) : `"${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

export function assignments(params: Params): string {
  return Object.entries(params)
    .map(([name, value]) => `${name}=${word(value)}`)
    .join(" ");
}

/** Sends messages that land on one frame, and fails with the first refusal. */
export async function deliver(...messages: string[]): Promise<void> {
  if (messages.length === 0) return;
  const { refusals } = await call("send", { messages });
  const refusal = refusals.find((cause) => cause !== "");
  if (refusal) throw new Error(refusal);
}

export function send(...messages: string[]): void {
  attempt(deliver(...messages));
}

export function set(id: string, params: Params): void {
  send(`set ${id} ${assignments(params)}`);
}
