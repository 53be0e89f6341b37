// What the daemon says of itself, and the hooks with which a view asks for more.
import { computed, effect, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Calls, Span } from "../protocol";
import { call, connected, latest } from "./link";
import { attempt, causeOf } from "./toasts";

export const project = latest("project");
export const status = latest("status");
export const mix = latest("mix");
export const music = latest("music");
export const debug = latest("debug");

export const events = computed(() => project.value?.events ?? []);
export const revision = computed(() => project.value?.revision);

export function placeText({ path, line }: Span): string {
  return `${path}:${line}`;
}

type Wish = Calls["watch"]["params"];
const wishes = signal<Wish[]>([]);
const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => (visible.value = !document.hidden));

effect(() => {
  if (connected.value) attempt(call("watch", visible.value ? wishes.value.reduce((all, wish) => ({ ...all, ...wish }), {}) : {}));
});

/** Has live news sent for as long as the component is on screen. */
export function useWatch(wish: Wish): void {
  useEffect(() => {
    wishes.value = [...wishes.value, wish];
    return () => (wishes.value = wishes.value.filter((other) => other !== wish));
  }, [JSON.stringify(wish)]);
}

export interface Asked<T> {
  answer?: T;
  error?: string;
  busy?: boolean;
}

/** Asks once the inputs have rested for `restMs`. The last answer stands until the next one comes. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[], restMs = 0): Asked<T> {
  const [asked, setAsked] = useState<Asked<T>>({ busy: true });
  const online = connected.value;
  useEffect(() => {
    if (!online) return;
    let current = true;
    const timer = setTimeout(() => {
      const question = ask();
      setAsked((last) => (question ? { answer: last.answer, busy: true } : {}));
      question?.then(
        (answer) => current && setAsked({ answer }),
        (error: unknown) => current && setAsked((last) => ({ answer: last.answer, error: causeOf(error) })),
      );
    }, restMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [online, ...inputs]);
  return asked;
}
