import type { VNode } from "preact";
import type { Debug } from "../protocol";
import { debug, status, useWatch } from "../state/live";
import { countText, percentText, short } from "../ui/numbers";
import { Panel } from "../ui/parts";
import { type Column, Table } from "../ui/table";
import { declared, Instances } from "./instances";
import { Log } from "./log";
import { PositionMap } from "./map";

function Counters(): VNode | null {
  if (!status.value) return null;
  const { load, latencyMs, voices, virtual, underruns, late, refused, dropped, stolen } = status.value;
  const count = (title: string, value: number, meaning: string, alarm = ""): VNode => (
    <div title={meaning}><dt>{title}</dt><dd class={value > 0 ? alarm : ""}>{value.toLocaleString("en")}</dd></div>
  );
  return (
    <dl class="tiles counters">
      <div title="Of the time there is for a block. Near 100% the sound breaks up."><dt>Load</dt><dd class={load > 0.8 ? "bad" : ""}>{(load * 100).toFixed(1)}%</dd></div>
      <div title="From rendering a frame to hearing it"><dt>Latency</dt><dd>{short(latencyMs)} ms</dd></div>
      {count("Voices", voices, "Instances that are being rendered")}
      {count("Virtual", virtual, "Instances that keep time in silence")}
      {count("Underruns", underruns, "Gaps in the sound", "bad")}
      {count("Refused", refused, "Messages that had something wrong with them", "bad")}
      {count("Late", late, "Messages that came after their frame", "warn")}
      {count("Dropped", dropped, "Starts that never sounded", "warn")}
      {count("Stolen", stolen, "Instances that were ended to make room", "warn")}
    </dl>
  );
}

function Clients(): VNode {
  return (
    <Panel title="Clients" class="clients">
      <ul class="scroll" tabIndex={0} aria-label="Connected clients">
        {debug.value?.clients.map(({ session, name, instances, you }) => (
          <li key={session}>
            <span class="name" title={name}>{name}</span>
            {you && <span class="tag">this page</span>}
            <span class="figure hint">{countText(instances, "instance")}</span>
          </li>
        ))}
      </ul>
      <p class="detail hint">OSC <code>{status.value?.osc}</code> · gRPC <code>{status.value?.grpc}</code></p>
    </Panel>
  );
}

function Load(): VNode {
  const rows = debug.value?.load.toSorted((a, b) => b.load - a.load) ?? [];
  const columns: Column<Debug["load"][number]>[] = [
    { title: "Event", width: "minmax(0, 1fr)", cell: ({ event, load }) => <span class="share" style={{ "--level": load / (rows[0]?.load || 1) }}>{event}</span> },
    { title: "Live", width: "52px", numeric: true, cell: ({ instances }) => instances },
    { title: "Voices", width: "56px", numeric: true, cell: ({ event, voices }) => (declared.value.get(event)?.soundless ? 0 : voices) },
    { title: "Of a core", width: "76px", numeric: true, cell: ({ load }) => percentText(load) },
  ];
  return (
    <Panel title="Load per event" class="load">
      <Table label="Load per event" {...{ columns, rows }} empty="Nothing is being rendered." />
    </Panel>
  );
}

export function DebugView(): VNode {
  useWatch({ debug: true });
  return (
    <div class="debug">
      <Counters />
      <div class="column">
        <Instances />
        <Log />
      </div>
      <div class="column">
        <PositionMap />
        <Load />
        <Clients />
      </div>
    </div>
  );
}
