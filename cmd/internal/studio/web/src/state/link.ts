// The socket to the daemon: calls, news, and connecting again.
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Answer, Calls, Method, News, Topics } from "../protocol";

const retryMs = 500;
const token = new URLSearchParams(location.search).get("token") ?? "";
const offline = "The Studio is not connected to Burble.";

const waiting = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
const news = new EventTarget();
let socket: WebSocket | undefined;
let lastId = 0;

export const connected = signal(false);

export function address(path: string): string {
  return `/${path}?token=${encodeURIComponent(token)}`;
}

export function call<M extends Method>(method: M, params: Calls[M]["params"]): Promise<Calls[M]["result"]> {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) return reject(new Error(offline));
    waiting.set(++lastId, { resolve, reject });
    socket.send(JSON.stringify({ id: lastId, method, params }));
  });
}

/** Hears every piece of news of one kind, and returns the way to stop. */
export function listen<K extends keyof Topics>(topic: K, hear: (data: Topics[K]) => void): () => void {
  const listener = (event: Event): void => hear((event as CustomEvent<Topics[K]>).detail);
  news.addEventListener(topic, listener);
  return () => news.removeEventListener(topic, listener);
}

export function latest<K extends keyof Topics>(topic: K): ReadonlySignal<Topics[K] | undefined> {
  const last = signal<Topics[K]>();
  listen(topic, (data) => (last.value = data));
  return last;
}

function receive(message: News | Answer): void {
  if ("news" in message) {
    news.dispatchEvent(new CustomEvent(message.news, { detail: message.data }));
    return;
  }
  const caller = waiting.get(message.id);
  waiting.delete(message.id);
  if ("error" in message) caller?.reject(new Error(message.error));
  else caller?.resolve(message.result as never);
}

export function connect(): void {
  socket = new WebSocket(`ws://${location.host}${address("socket")}`);
  socket.onopen = () => (connected.value = true);
  socket.onmessage = (event: MessageEvent<string>) => receive(JSON.parse(event.data) as News | Answer);
  socket.onclose = () => {
    connected.value = false;
    for (const { reject } of waiting.values()) reject(new Error(offline));
    waiting.clear();
    setTimeout(connect, retryMs);
  };
}
