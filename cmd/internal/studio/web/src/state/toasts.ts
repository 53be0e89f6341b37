import { signal } from "@preact/signals";

export interface Toast {
  text: string;
  bad: boolean;
}

export const toasts = signal<Toast[]>([]);

export function dismiss(toast: Toast): void {
  toasts.value = toasts.peek().filter((other) => other !== toast);
}

/** Shows a passing message. One that repeats takes the place of its twin. */
export function tell(text: string, bad = false): void {
  const toast = { text, bad };
  toasts.value = [...toasts.peek().filter((other) => other.text !== text), toast].slice(-3);
  setTimeout(() => dismiss(toast), bad ? 10_000 : 4000);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Lets work go on in the background, and tells the user if it fails. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => tell(causeOf(error), true));
}
