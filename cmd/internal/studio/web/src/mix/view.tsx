import type { VNode } from "preact";
import type { BusInfo } from "../protocol";
import { Scopes } from "../see/scopes";
import { useWatch } from "../state/live";
import { seriesColour } from "../ui/canvas";
import { Empty, Panel } from "../ui/parts";
import { Browser } from "../write/browser";
import { buses, chosenBus } from "./desk";
import { BusHeading, BusSettings, Globals, Snapshots } from "./settings";
import { Strip } from "./strip";

interface Branch {
  bus: BusInfo;
  depth: number;
  /** Itself and all that play into it. */
  size: number;
  /** Which of master's buses it belongs to, from 1. */
  family: number;
}

/** A bus, followed by all that play into it. */
function branches(bus: BusInfo, depth: number, family: number): Branch[] {
  const children = buses.value.filter((other) => other.name !== "master" && (other.bus || "master") === bus.name);
  const below = children.flatMap((child, index) => branches(child, depth + 1, family || index + 1));
  return [{ bus, depth, size: 1 + below.length, family }, ...below];
}

export function MixView(): VNode {
  useWatch({ mix: true });
  const master = buses.value.find(({ name }) => name === "master");
  const tree = master ? branches(master, 0, 0) : [];
  const depth = Math.max(0, ...tree.map((branch) => branch.depth)) + 1;
  const chosen = buses.value.find(({ name }) => name === chosenBus.value) ?? master;
  return (
    <>
      <Browser />
      <div class="stage">
        <Panel title="Buses" class="mixer" tools={<span class="hint">A bar spans the buses that play into it.</span>}>
          <div class="desk" style={{ gridTemplateRows: `repeat(${depth}, 22px) minmax(300px, 1fr)` }}>
            {tree.map(({ bus, depth: row, size, family }, index) => [
              <button
                type="button"
                key={`branch ${bus.name}`}
                class="branch"
                style={{ gridArea: `${row + 1} / ${index + 1} / auto / span ${size}`, "--hue": seriesColour(family) }}
                aria-current={bus === chosen}
                onClick={() => (chosenBus.value = bus.name)}
              >
                {bus.name}
              </button>,
              <Strip key={bus.name} bus={bus} column={index + 1} />,
            ])}
            {tree.length === 1 && (
              <Empty title="Everything plays into master">
                <p>Declare another bus with a line such as <code>bus music</code>, and write the same line in each event that should play into it.</p>
              </Empty>
            )}
          </div>
        </Panel>
        <Scopes of={chosen?.name} />
      </div>
      <aside class="inspector" aria-label="Bus settings">
        {chosen && <BusHeading bus={chosen} />}
        <div class="scroll">
          {chosen && <BusSettings bus={chosen} />}
          <Snapshots />
          <Globals />
        </div>
      </aside>
    </>
  );
}
