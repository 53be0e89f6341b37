import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { valueText } from "../hear/scale";
import type { Instance } from "../protocol";
import { debug, events, status } from "../state/live";
import { decibelText, short } from "../ui/numbers";
import { Panel, Search, Segmented } from "../ui/parts";
import { type Column, Table } from "../ui/table";
import { sieve } from "./filter";

const kinds = ["All", "Sounding", "Silent"] as const;
const kind = signal<(typeof kinds)[number]>("All");
const filter = signal("");
export const chosenKey = signal("");

export const declared = computed(() => new Map(events.value.map((event) => [event.name, event])));
const clients = computed(() => new Map(debug.value?.clients.map(({ session, name }) => [session, name])));

/** Why it is silent, or "" if it sounds. */
export function silenceOf({ silent, event }: Instance): Instance["silent"] | "no out" {
  return silent || (declared.value.get(event)?.soundless ? "no out" : "");
}

/** A start that is waiting has no serial yet. */
export function keyOf({ serial, session, id, event }: Instance): string {
  return serial ? String(serial) : `${session} ${id} ${event}`;
}

/** Those that pass the filters, oldest first, so that rows keep their places. */
export const listed = computed(() => {
  const matches = sieve(filter.value);
  const passes = (instance: Instance): boolean => {
    const silence = silenceOf(instance);
    return (kind.value === "All" || (kind.value === "Silent") === (silence !== "")) && matches(instance.id, instance.event, instance.bus, silence, clients.value.get(instance.session));
  };
  return (debug.value?.instances ?? []).filter(passes).sort((a, b) => (a.serial || Infinity) - (b.serial || Infinity) || 0);
});

export const chosenInstance = computed(() => (chosenKey.value ? debug.value?.instances.find((instance) => keyOf(instance) === chosenKey.value) : undefined));

function paramsText({ event, params }: Instance): string {
  const infos = declared.value.get(event)?.params;
  return Object.entries(params)
    .filter(([name, value]) => name !== "gain" || value !== 1)
    .map(([name, value]) => `${name} ${typeof value === "string" ? value : valueText(value, name === "gain" ? "dB" : infos?.find((info) => info.name === name)?.unit)}`)
    .join(", ");
}

function explanation(instance: Instance): string {
  const { distance, event, bus, audibility } = instance;
  const far = declared.value.get(event)?.distance?.far;
  switch (silenceOf(instance)) {
    case "":
      return `Sounding on ${bus}, at ${decibelText(audibility)} after its gain, its distance and its buses.`;
    case "too far":
      return `Silent: it is ${short(distance)} from the listener, and is not heard from ${far === undefined ? "its parent's FAR" : short(far)} on.`;
    case "virtual":
      return "Silent: the voice budget is full of others that are more audible or have a higher priority. It keeps time, and comes back when there is room.";
    case "paused":
      return `Silent: it is paused, by itself or with its parent or the bus ${bus}.`;
    case "bus muted":
      return `Silent: the bus ${bus}, or one that it plays into, is turned right down.`;
    case "muted":
      return "Silent: its gain is 0.";
    case "no out":
      return "Silent itself: its event has no out, and only plays others.";
    case "waiting":
      return "Not started yet: it waits for its frame or for the music.";
  }
}

function State({ silence }: { silence: string }): VNode {
  return <span class={`state ${silence === "no out" ? "hint" : silence && "warn"}`}>{silence || "sounding"}</span>;
}

const columns: Column<Instance>[] = [
  { title: "ID", width: "minmax(70px, 1fr)", cell: ({ id, child }) => (child ? `↳ ${id}` : id || "–") },
  { title: "Event", width: "minmax(80px, 1fr)", cell: ({ event }) => event },
  { title: "State", width: "92px", cell: (instance) => <State silence={silenceOf(instance)} /> },
  { title: "Gain", width: "68px", numeric: true, cell: ({ audibility }) => decibelText(audibility) },
  { title: "Distance", width: "68px", numeric: true, cell: ({ distance }) => distance.toFixed(1) },
  { title: "Age", width: "60px", numeric: true, cell: ({ age }) => `${age.toFixed(1)} s` },
  { title: "Params", width: "minmax(100px, 2.5fr)", cell: paramsText },
];

function Detail(): VNode {
  const instance = chosenInstance.value;
  if (!instance) return <p class="detail hint">{chosenKey.value ? "That instance has ended." : "Pick an instance, here or on the map, to see why it sounds as it does."}</p>;
  return (
    <div class="detail">
      <p><strong>{instance.id || instance.event}</strong> <span class={instance.silent ? "warn" : ""}>{explanation(instance)}</span></p>
      <p class="hint">
        {[clients.value.get(instance.session), `bus ${instance.bus}`, `at ${instance.position.map((value) => short(value)).join(", ")}`, paramsText(instance)].filter(Boolean).join(" · ")}
      </p>
    </div>
  );
}

export function Instances(): VNode {
  const all = Math.max(status.value?.instances ?? 0, listed.value.length);
  const filtered = kind.value !== "All" || filter.value !== "" || debug.value?.instances.length === 5000;
  const tools = (
    <>
      <span class="figure hint grow">{listed.value.length.toLocaleString("en")}{filtered && ` of ${all.toLocaleString("en")}`}</span>
      <Search label="Filter instances" value={filter.value} onChange={(text) => (filter.value = text)} />
      <Segmented label="Which instances" options={kinds} value={kind.value} onChange={(value) => (kind.value = value)} />
    </>
  );
  return (
    <Panel title="Instances" class="instances" tools={tools}>
      <Table
        label="Instances"
        columns={columns}
        rows={listed.value}
        empty={filtered ? "No instance passes the filter." : "Nothing is playing. Point a game at the addresses under Clients."}
        isChosen={(instance) => keyOf(instance) === chosenKey.value}
        onChoose={(instance) => (chosenKey.value = keyOf(instance))}
      />
      <Detail />
    </Panel>
  );
}
