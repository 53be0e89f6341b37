// From an event's graph to boxes and wires with places.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { GraphNode } from "../protocol";

export interface Box {
  node: GraphNode;
  title: string;
  detail: string;
  /** The nodes that feed it, each with the name of the input. */
  sources: Map<number, string>;
}

export interface Bounds extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  bounds: Bounds;
  boxes: (Box & Bounds)[];
  wires: { from: Box; to: Box; path: string }[];
}

const longestDetail = 24;
const margin = 16;

function counted(title: string, { channels }: GraphNode): string {
  return channels > 1 ? `${title} ×${channels}` : title;
}

/** A box for every node. */
export function everyUnit(nodes: GraphNode[]): Box[] {
  return nodes.map((node) => ({
    node,
    title: counted(node.name && node.name !== node.label ? `${node.name} = ${node.label}` : node.label, node),
    detail: node.inputs.flatMap(({ name, value }) => (value === undefined ? [] : node.kind === "unit" && name ? `${name} ${value}` : value)).join(", "),
    sources: new Map(node.inputs.flatMap(({ name, node: source }) => (source === undefined ? [] : [[source, name] as const]))),
  }));
}

/** A box for each signal that the patch names, which lists the units that it is made of. */
export function namedSignals(nodes: GraphNode[]): Box[] {
  const stands = ({ name, kind }: GraphNode): boolean => name !== "" || (kind !== "unit" && kind !== "operator");
  return nodes.filter(stands).map((node) => {
    const inside = new Set([node]);
    const sources = new Map<number, string>();
    for (const part of inside) {
      for (const source of part.inputs.flatMap((input) => nodes[input.node ?? -1] ?? [])) {
        if (stands(source)) sources.set(source.id, "");
        else inside.add(source);
      }
    }
    const units = [...inside].filter(({ kind }) => kind === "unit").map(({ label }) => label);
    return { node, title: counted(node.kind === "output" ? node.label : node.name || node.label, node), detail: [...new Set(units.reverse())].join(", "), sources };
  });
}

function curve(points: Point[]): string {
  return points.map(({ x, y }, at) => {
    const last = points[at - 1];
    return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  }).join("");
}

export function shortened(detail: string): string {
  return detail.length > longestDetail ? `${detail.slice(0, longestDetail - 1)}…` : detail;
}

export function arrange(boxes: Box[]): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({ rankdir: "LR", nodesep: 14, edgesep: 10, ranksep: 40 });
  const placed = new Map(
    boxes.map((box) => {
      const width = 22 + Math.max(box.title.length * 7.3, shortened(box.detail).length * 6.1, 12);
      return [box.node.id, { ...box, x: 0, y: 0, width, height: box.detail ? 42 : 28 }];
    }),
  );
  for (const [id, box] of placed) graph.setNode(String(id), box);
  const links: { from: Box & Bounds; to: Box & Bounds; edge: EdgeLabel }[] = [...placed.values()].flatMap((to) => [...to.sources.keys()].flatMap((id) => placed.get(id) ?? []).map((from) => ({ from, to, edge: {} })));
  for (const { from, to, edge } of links) graph.setEdge(String(from.node.id), String(to.node.id), edge);
  layout(graph);

  const reaches = new Map<number, number>(); // Half the width of each column of boxes, by its middle.
  for (const { x, width } of placed.values()) reaches.set(x, Math.max(reaches.get(x) ?? 0, width / 2));
  const edgeOf = ({ x, y }: Point, side: number): Point => ({ x: x + side * (reaches.get(x) ?? 0), y });

  // A wire runs level through each column and bends between them, so it cuts no box. One that feeds back keeps the route that it was given.
  const wires = links.map(({ from, to, edge: { points = [] } }) => {
    const between = points.slice(1, -1).filter(({ x }) => reaches.has(x)).flatMap((point) => [edgeOf(point, -1), edgeOf(point, 1)]);
    const forward = [{ x: from.x + from.width / 2, y: from.y }, edgeOf(from, 1), ...between, edgeOf(to, -1), { x: to.x - to.width / 2, y: to.y }];
    return { from, to, path: curve(from.x < to.x ? forward : points) };
  });
  // The size that dagre gives leaves out the wires that pass around all the boxes.
  const { width = 0, height = 0 } = graph.graph();
  const levels = links.flatMap(({ edge }) => edge.points ?? []).map(({ y }) => y);
  const top = levels.reduce((least, y) => Math.min(least, y), 0);
  const bottom = levels.reduce((most, y) => Math.max(most, y), height);
  const bounds = { x: -margin, y: top - margin, width: width + 2 * margin, height: bottom - top + 2 * margin };
  return { bounds, boxes: [...placed.values()], wires };
}
