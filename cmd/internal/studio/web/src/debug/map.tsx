import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { drawListener } from "../hear/pad";
import type { Instance, Vector } from "../protocol";
import { debug, project } from "../state/live";
import { Canvas, caption, type Draw, ink, ring } from "../ui/canvas";
import { IconButton } from "../ui/icon";
import { roundUp, short } from "../ui/numbers";
import { Panel, Select } from "../ui/parts";
import { chosenInstance, chosenKey, declared, keyOf, listed, silenceOf } from "./instances";

const sides = ["automatic", "from above", "from behind"];

function cross([ax, ay, az]: Vector, [bx, by, bz]: Vector): Vector {
  return [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
}

/** The instances around the listener. A game in x and y alone lies in the upright plane, so the map takes whichever plane they spread over. */
export function PositionMap(): VNode {
  const [zoom, setZoom] = useState(1);
  const [side, setSide] = useState("automatic");
  const dots = useRef<{ x: number; y: number; instance: Instance }[]>([]);
  const reach = useRef(10);

  const draw: Draw = (pen, width, height) => {
    const { right = [1, 0, 0], forward = [0, 0, -1] } = project.value?.axes ?? {};
    const [lx, ly, lz] = debug.value?.listener ?? [0, 0, 0];
    const along = ({ position: [x, y, z] }: Instance, axis: Vector): number => (x - lx) * axis[0] + (y - ly) * axis[1] + (z - lz) * axis[2];
    const all = debug.value?.instances ?? [];
    const placed = all.filter(({ distance }) => distance > 0);
    // The farthest few are left out, or one stray would shrink a crowd to a speck.
    const spread = (axis: Vector): number => Float64Array.from(placed, (instance) => Math.abs(along(instance, axis))).sort().at(-1 - Math.floor(placed.length / 50)) ?? 0;
    const up = cross(right, forward);
    const above = side === "automatic" ? spread(forward) > 0 || spread(up) === 0 : side === "from above";
    const top = above ? forward : up;

    // The scale changes only when it must, or the map would never stand still.
    const needed = Math.max(spread(right), spread(top), 1);
    if (needed > reach.current || needed < reach.current / 3) reach.current = needed * 1.15;
    const [cx, cy] = [width / 2, height / 2];
    const scale = ((Math.min(cx, cy) - 6) / reach.current) * zoom;
    const step = roundUp(40 / scale);
    for (let radius = step; radius * scale < Math.hypot(cx, cy); radius += step) ring(pen, ink.grid, cx, cy, radius * scale);

    // One that has no position is heard at the listener.
    const spot = (instance: Instance): [number, number] => (instance.distance > 0 ? [cx + along(instance, right) * scale, cy - along(instance, top) * scale] : [cx, cy]);
    // One that is off the map stands at its edge.
    const inView = ([x, y]: [number, number]): [number, number] => {
      const beyond = Math.max(1, Math.abs(x - cx) / (cx - 8), Math.abs(y - cy) / (cy - 8));
      return [cx + (x - cx) / beyond, cy + (y - cy) / beyond];
    };
    dots.current = listed.value.map((instance) => {
      const [x, y] = inView(spot(instance));
      return { x, y, instance };
    });
    const size = dots.current.length > 300 ? 3 : 6;
    const colourOf = (silence: string): string => (silence === "no out" ? ink.line : silence ? ink.warn : ink.accent);
    for (const colour of [ink.line, ink.warn, ink.accent]) {
      pen.fillStyle = colour;
      for (const { x, y, instance } of dots.current) if (colourOf(silenceOf(instance)) === colour) pen.fillRect(x - size / 2, y - size / 2, size, size);
    }
    drawListener(pen, cx, cy);

    const chosen = chosenInstance.value;
    if (chosen) {
      const [x, y] = inView(spot(chosen));
      const far = declared.value.get(chosen.event)?.distance?.far;
      if (far) ring(pen, ink.second, ...spot(chosen), far * scale);
      ring(pen, ink.text, x, y, 7);
      caption(pen, chosen.id || chosen.event, x > cx ? x - 11 : x + 11, y, x > cx ? "right" : "left", ink.text);
    }
    caption(pen, above ? "front is up" : "seen from behind", 8, 12);
    caption(pen, `a ring every ${short(step)}`, 8, height - 11);
    caption(pen, "sounding", width - 8, height - 26, "right", ink.accent);
    caption(pen, "silent", width - 8, height - 11, "right", ink.warn);
  };

  const onClick = ({ offsetX, offsetY }: MouseEvent): void => {
    const gap = ({ x, y }: { x: number; y: number }): number => Math.hypot(x - offsetX, y - offsetY);
    const nearest = dots.current.filter((other) => gap(other) < 16).sort((a, b) => gap(a) - gap(b))[0];
    chosenKey.value = nearest ? keyOf(nearest.instance) : "";
  };
  const tools = (
    <>
      <Select label="Side to see the map from" options={sides} value={side} onChange={setSide} />
      <IconButton icon="minus" label="Zoom the map out" onClick={() => setZoom(Math.max(zoom / 2, 1 / 16))} />
      <IconButton icon="plus" label="Zoom the map in" onClick={() => setZoom(zoom * 2)} />
    </>
  );
  return (
    <Panel title="Map" class="map" tools={tools}>
      <Canvas label="Map of the instances around the listener" {...{ draw, onClick }} />
    </Panel>
  );
}
