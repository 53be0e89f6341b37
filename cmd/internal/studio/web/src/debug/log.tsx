import { effect, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { LogEntry } from "../protocol";
import { connected, listen } from "../state/link";
import { send } from "../state/messages";
import { Panel, Search } from "../ui/parts";
import { type Column, Table } from "../ui/table";
import { sieve } from "./filter";

/** This many of each kind are kept, so that a stream of moves pushes out no start and no refusal. */
const kept = 2000;
const entries = signal<LogEntry[]>([]);
const skipped = signal(0);

function kindOf({ message, refusal }: LogEntry): "refused" | "adjustment" | "action" {
  return refusal ? "refused" : /^(set|move) /.test(message) ? "adjustment" : "action";
}

listen("log", (news) => {
  const left = { refused: kept, adjustment: kept, action: kept };
  entries.value = [...entries.value, ...news.entries].reverse().filter((entry) => left[kindOf(entry)]-- > 0).reverse();
  skipped.value += news.skipped;
});

function forget(): void {
  entries.value = [];
  skipped.value = 0;
}

// A new connection is sent the latest refusals again.
effect(() => {
  if (connected.value) forget();
});

const columns: Column<LogEntry>[] = [
  { title: "Time", width: "72px", numeric: true, cell: ({ time }) => time.toFixed(3) },
  { title: "Client", width: "minmax(70px, 0.16fr)", cell: ({ client }) => client },
  {
    title: "Message",
    width: "minmax(0, 1fr)",
    cell: ({ message, refusal }) => (
      <span title={`${message}\n${refusal}`}>
        {refusal && <span class="tag bad">refused</span>} <code>{message}</code> {refusal && <span class="bad">{message && "— "}{refusal}</span>}
      </span>
    ),
  },
];

function Console(): VNode {
  const [line, setLine] = useState("");
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    if (line.trim()) send(line);
  };
  return (
    <form class="console" onSubmit={onSubmit}>
      <input aria-label="Message to send" placeholder="Send a message, such as: play laser pitch=440Hz" spellcheck={false} value={line} onInput={(event) => setLine(event.currentTarget.value)} />
      <button type="submit">Send</button>
    </form>
  );
}

export function Log(): VNode {
  const [filter, setFilter] = useState("");
  const [refusalsOnly, setRefusalsOnly] = useState(false);
  const [paused, setPaused] = useState<LogEntry[]>();
  const all = paused ?? entries.value;
  const rows = useMemo(() => {
    const matches = sieve(filter);
    return all.filter(({ client, message, refusal }) => (refusal || !refusalsOnly) && matches(client, message, refusal));
  }, [all, filter, refusalsOnly]);

  const clear = (): void => {
    forget();
    setPaused(undefined);
  };
  const tools = (
    <>
      <span class="hint grow" title="Messages that came too fast to list">{skipped.value > 0 && `${skipped.value.toLocaleString("en")} not listed`}</span>
      <Search label="Filter messages" example="car -move" value={filter} onChange={setFilter} />
      <button type="button" aria-pressed={refusalsOnly} onClick={() => setRefusalsOnly(!refusalsOnly)}>Refusals only</button>
      <button type="button" aria-pressed={paused !== undefined} onClick={() => setPaused(paused ? undefined : all)}>Pause</button>
      <button type="button" onClick={clear}>Clear</button>
    </>
  );
  return (
    <Panel title="Messages" class="log" tools={tools}>
      <Table label="Messages" {...{ columns, rows }} follow empty={all.length ? "No message passes the filter." : "Messages from every client show here."} rowClass={({ refusal }) => (refusal ? "refused" : "")} />
      <Console />
    </Panel>
  );
}
