// Draws the lanes of the song's timeline. Each takes the stretch of time that is on screen.
import type { Song } from "../protocol";
import { caption, ink, line, type Pen, seriesColour } from "../ui/canvas";
import { clockText, roundUp } from "../ui/numbers";

export interface Lane {
  pen: Pen;
  width: number;
  height: number;
  from: number;
  to: number;
}

export function xOf({ from, to, width }: Lane, time: number): number {
  return ((time - from) / (to - from)) * width;
}

function tick(lane: Lane, colour: string, time: number, top: number, bottom: number): void {
  const x = Math.round(xOf(lane, time)) + 0.5;
  if (x >= 0 && x <= lane.width) line(lane.pen, colour, x, top, x, bottom);
}

export function drawRuler(lane: Lane): void {
  const step = roundUp(((lane.to - lane.from) * 70) / lane.width);
  for (let count = Math.ceil(lane.from / step); count * step < lane.to; count++) {
    tick(lane, ink.line, count * step, 4, lane.height);
    caption(lane.pen, clockText(count * step, step < 1 ? 2 : 0), xOf(lane, count * step) + 5, lane.height / 2);
  }
}

export function drawSegments(lane: Lane, { segments }: Song): void {
  const { pen, height } = lane;
  for (const { start, end, label, energy } of segments.filter(({ start, end }) => end > lane.from && start < lane.to)) {
    const colour = seriesColour(label.charCodeAt(0) + 4);
    const [left, right] = [Math.max(xOf(lane, start), 0), xOf(lane, end)];
    pen.fillStyle = `${colour}38`;
    pen.fillRect(left, 1, right - left - 2, height - 2);
    caption(pen, right - left > 110 ? `${label}  ·  energy ${energy.toFixed(2)}` : label, left + 6, height / 2, "left", colour);
  }
}

/** Beats and bars, as far as there is room for them. */
export function drawBeats(lane: Lane, { beats, downbeats, bpm, meter }: Song): void {
  const beatWidth = xOf(lane, lane.from + 60 / bpm);
  if (beatWidth > 6) for (const beat of beats) tick(lane, "#ffffff1c", beat, 18, lane.height);
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(28 / (beatWidth * meter))));
  downbeats.forEach((time, bar) => {
    if (bar % every !== 0) return;
    tick(lane, "#ffffff55", time, 0, lane.height);
    caption(lane.pen, String(bar + 1), xOf(lane, time) + 4, 10);
  });
}

export function drawOnsets(lane: Lane, colour: string, onsets: number[], strengths: number[]): void {
  lane.pen.lineWidth = 2;
  onsets.forEach((time, index) => tick(lane, colour, time, (lane.height - 5) * (1 - (strengths[index] ?? 1)) + 2, lane.height));
}
