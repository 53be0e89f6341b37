import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { listen } from "../state/link";
import { project, useWatch } from "../state/live";
import { Canvas, caption, type Draw, ink, line, plaque } from "../ui/canvas";
import { decibelText, short } from "../ui/numbers";
import { Panel, Select } from "../ui/parts";
import { drawFrequencies, drawWave, floats, peakOf, type Range, spectrogramImage } from "./pictures";

const historyColumns = 480; // 8 seconds.
const silence = 1e-5;
/** After this many columns of silence the pictures stand still, so that a short sound can be studied. */
const restColumns = 40;
const shownFrames = 1024;

const history = new OffscreenCanvas(historyColumns, 1);
const trace = signal<{ left: Float32Array; right: Float32Array; peak: number; reach: number; range: Range }>();
const buses = computed(() => project.value?.buses.map(({ name }) => name).toReversed() ?? []);
let quietColumns = 0;

listen("scope", ({ spectrogram, ...scope }) => {
  const [left, right] = [floats(scope.left), floats(scope.right)];
  const peak = Math.max(peakOf(left), peakOf(right));
  quietColumns = peak < silence ? quietColumns + spectrogram.columns : 0;
  if (quietColumns > restColumns) return;

  const pen = history.getContext("2d");
  if (pen && spectrogram.columns > 0) {
    if (history.height !== spectrogram.rows) history.height = spectrogram.rows;
    pen.drawImage(history, -spectrogram.columns, 0);
    pen.putImageData(spectrogramImage(spectrogram), historyColumns - spectrogram.columns, 0);
  }
  // The scale follows the sound: up at once, and down slowly.
  trace.value = { left, right, peak, reach: Math.max(peak * 1.1, (trace.peek()?.reach ?? 0) * 0.97, 0.02), range: spectrogram };
});

/** Where to start drawing so that a steady tone stands still: the rise through 0 before the highest peak. */
function trigger(samples: Float32Array): number {
  const early = samples.subarray(0, samples.length - shownFrames);
  let at = early.indexOf(Math.max(...early));
  while (at > 0 && (early[at] ?? 0) > 0) at--;
  return Math.max(at, 0);
}

const drawScope: Draw = (pen, width, height) => {
  line(pen, ink.grid, 0, height / 2, width, height / 2);
  if (!trace.value) return;
  const { left, right, peak, reach } = trace.value;
  const from = trigger(peakOf(left) >= peakOf(right) ? left : right);
  const y = (sample: number): number => (height / 2) * (1 - sample / reach);
  drawWave(pen, ink.second, right.subarray(from, from + shownFrames), width, y);
  drawWave(pen, ink.accent, left.subarray(from, from + shownFrames), width, y);
  caption(pen, "L", 8, 12, "left", ink.accent);
  caption(pen, "R", 20, 12, "left", ink.second);
  plaque(pen, `peak ${decibelText(peak)}`, width - 8, 12, "right");
  plaque(pen, `${short((1000 * shownFrames) / (project.peek()?.rate ?? 48_000), 2)} ms`, width - 8, height - 11, "right");
};

const drawHistory: Draw = (pen, width, height) => {
  if (!trace.value) return;
  pen.drawImage(history, 0, 0, width, height);
  drawFrequencies(pen, trace.value.range, width, height);
};

/** An oscilloscope and a spectrogram of a bus: the one given, or else one that the user picks. */
export function Scopes({ of }: { of?: string }): VNode {
  const [picked, setPicked] = useState("master");
  const bus = of ?? (buses.value.includes(picked) ? picked : "master");
  useWatch({ scope: bus });
  const picker = !of && buses.value.length > 1 ? <Select label="Bus to show" options={buses.value} value={bus} onChange={setPicked} /> : <span class="hint">{bus}</span>;
  return (
    <div class="scopes">
      <Panel title="Oscilloscope" tools={picker}>
        <Canvas label={`Waveform of the bus ${bus}`} draw={drawScope} />
      </Panel>
      <Panel title="Spectrogram" tools={<span class="hint">last 8 s of sound</span>}>
        <Canvas label={`Spectrogram of the bus ${bus}`} draw={drawHistory} />
      </Panel>
    </div>
  );
}
