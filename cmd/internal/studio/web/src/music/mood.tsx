import type { VNode } from "preact";
import type { Piece, TrackInfo } from "../protocol";
import { Canvas, caption, dot, type Draw, ink, line, ring } from "../ui/canvas";
import { short } from "../ui/numbers";

type Point = [number, number];

/** A direction on the page for each number of a mood: a line for one, a square for two, and a star for more. */
function directions(count: number): Point[] {
  if (count <= 2) return [[1, 0], [0, -1]];
  return Array.from({ length: count }, (_, axis) => [Math.sin((2 * Math.PI * axis) / count), -Math.cos((2 * Math.PI * axis) / count)]);
}

function flatten(mood: number[]): Point {
  const axes = directions(mood.length);
  const along = (side: 0 | 1): number => mood.reduce((sum, value, axis) => sum + value * (axes[axis]?.[side] ?? 0), 0);
  return [along(0), along(1)];
}

/** The stems of a `nearest` track, the mood that it is given, and the stem that this has chosen. */
export function MoodSpace({ track: { name, stems = [], axes = [] }, now }: { track: TrackInfo; now?: Piece["tracks"][number] }): VNode {
  const count = stems[0]?.mood.length ?? 0;
  const mood = now?.mood.length === count ? now.mood : undefined;

  const draw: Draw = (pen, width, height) => {
    const reach = Math.max(...stems.flatMap((stem) => stem.mood.map(Math.abs))) || 1;
    const tips = directions(count).slice(0, count).map(([x, y]): Point => [x * reach, y * reach]);
    const points = [flatten([]), ...tips, ...stems.map((stem) => flatten(stem.mood)), ...(mood ? [flatten(mood)] : [])];
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const scale = Math.min((width - 40) / (right - left), (height - 40) / (bottom - top));
    const screen = ([x, y]: Point): Point => [width / 2 + (x - (left + right) / 2) * scale, height / 2 + (y - (top + bottom) / 2) * scale];

    for (const tip of tips) line(pen, ink.line, ...screen([0, 0]), ...screen(tip));
    const playing = stems[now?.stem ?? -1];
    if (mood && playing) line(pen, ink.warn, ...screen(flatten(mood)), ...screen(flatten(playing.mood)));
    if (mood) dot(pen, ink.warn, ...screen(flatten(mood)), 4);
    stems.forEach((stem, index) => {
      const [x, y] = screen(flatten(stem.mood));
      dot(pen, stem === playing ? ink.accent : ink.line, x, y, 10);
      caption(pen, String(index + 1), x, y + 0.5, "center", stem === playing ? ink.well : ink.text);
    });
    if (mood) ring(pen, ink.warn, ...screen(flatten(mood)), 13);
  };

  return (
    <div class="mood" role="group" aria-label={`Mood of ${name}`}>
      <div class="row">
        <strong>{name}</strong>
        <span class="figure warn" title={axes.join(", ")}>{mood?.map((value) => value.toFixed(2)).join(", ")}</span>
      </div>
      <Canvas label={`Mood space of ${name}`} draw={draw} />
      <ol>
        {stems.map((stem, index) => (
          <li aria-current={index === now?.stem} title={stem.label}>
            <b>{index + 1}</b>
            <span class="name">{stem.label.replace(/^\w+\(\s*"|"\s*\)$/g, "")}</span>
            <span class="figure">[{stem.mood.map((value) => short(value, 2)).join(", ")}]</span>
          </li>
        ))}
      </ol>
    </div>
  );
}
