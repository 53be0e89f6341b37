import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { EventInfo, GraphNode } from "../protocol";
import { call } from "../state/link";
import { revision, useAnswer } from "../state/live";
import { edit, face } from "../state/place";
import { Empty, Panel, Segmented } from "../ui/parts";
import { arrange, type Box, type Drawing, everyUnit, namedSignals, shortened } from "./layout";
import { probed } from "./probe";
import { Viewport } from "./viewport";

const levels = ["Named signals", "Every unit"] as const;
/** A graph of up to this many nodes opens with every unit. */
const few = 14;
/** Laying out more boxes than this would freeze the page. */
const most = 500;

function probe({ node }: Box): void {
  probed.value = node;
}

function Picture({ drawing: { wires, boxes } }: { drawing: Drawing }): VNode {
  const chosen = probed.value?.id;
  return (
    <>
      {wires.map(({ from, to, path }) => (
        <g class={`wire ${from.node.audio ? "audio" : ""} ${from.node.id === chosen ? "chosen" : ""}`} onClick={() => probe(from)}>
          <title>{`${from.title} → ${to.title} ${to.sources.get(from.node.id) ?? ""}`}</title>
          <path class="reach" d={path} />
          <path d={path} />
        </g>
      ))}
      {boxes.map((box) => (
        <g
          class={`box ${box.node.kind} ${box.node.audio ? "audio" : ""}`}
          transform={`translate(${box.x} ${box.y})`}
          role="button"
          tabindex={0}
          aria-label={`Show the waveform of ${box.title}`}
          aria-pressed={box.node.id === chosen}
          onClick={() => probe(box)}
          onKeyDown={(key) => {
            if (key.key !== "Enter" && key.key !== " ") return;
            key.preventDefault();
            probe(box);
          }}
          onDblClick={() => box.node.span && edit(box.node.span)}
        >
          <title>{`${box.title}\n${box.detail}`}</title>
          <rect x={-box.width / 2} y={-box.height / 2} width={box.width} height={box.height} rx={box.node.kind === "param" || box.node.kind === "source" ? 14 : 6} />
          <text y={box.detail ? -7 : 0}>{box.title}</text>
          <text class="detail" y={9}>{shortened(box.detail)}</text>
        </g>
      ))}
    </>
  );
}

/** An edit renumbers the nodes, so the probed one is found again by what it is. */
function findAgain(nodes: GraphNode[]): void {
  const old = probed.peek();
  if (!old) return;
  const alike = nodes.filter(({ name, label }) => name === old.name && label === old.label);
  probed.value = alike.sort((a, b) => Math.abs(a.id - old.id) - Math.abs(b.id - old.id))[0];
}

export function SignalGraph({ event }: { event: EventInfo }): VNode {
  const ask = async (): Promise<GraphNode[]> => {
    const { nodes } = await call("graph", { event: event.name });
    findAgain(nodes);
    return nodes;
  };
  const { answer: nodes, error } = useAnswer(ask, [event.name, revision.value], 80);
  const [picked, setPicked] = useState<(typeof levels)[number]>();
  const level = picked ?? (nodes && nodes.length <= few ? "Every unit" : "Named signals");
  const boxes = useMemo(() => (level === "Every unit" ? everyUnit : namedSignals)(nodes ?? []), [nodes, level]);
  const drawing = useMemo(() => (boxes.length > 0 && boxes.length <= most ? arrange(boxes) : undefined), [boxes]);

  const tools = (
    <>
      {!probed.value && <span class="hint">Click a wire to see its waveform.</span>}
      <span class="legend"><i class="audio" />audio<i />control</span>
      <Segmented label="Detail" options={levels} value={level} onChange={setPicked} />
    </>
  );
  return (
    <Panel title="Signal graph" class="graph" tools={tools}>
      {drawing && !error && (
        <Viewport key={`${level} ${face.value}`} label={`Signal graph of ${event.name}`} bounds={drawing.bounds}>
          <Picture drawing={drawing} />
        </Viewport>
      )}
      {error && <Empty title="There is no graph">{error}</Empty>}
      {!error && nodes?.length === 0 && <Empty title={`${event.name} has no signals of its own`}>Its sound comes from the events that it plays.</Empty>}
      {boxes.length > most && <Empty title="Too large to draw">This view has {boxes.length} boxes, and the limit is {most}.</Empty>}
    </Panel>
  );
}
