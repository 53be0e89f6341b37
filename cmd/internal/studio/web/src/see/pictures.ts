// Drawing sound: waveforms and spectrograms.
import type { Floats, Spectrogram } from "../protocol";
import { ink, line, type Pen, plaque } from "../ui/canvas";

function bytes(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const result = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) result[at] = text.charCodeAt(at);
  return result;
}

export function floats(base64: Floats): Float32Array {
  return new Float32Array(bytes(base64).buffer);
}

export function peakOf(samples: Float32Array): number {
  return samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
}

/** Draws samples across the width: as a line if there is room, else as the span of each column. `lows` may differ from `highs`. */
export function drawWave(pen: Pen, colour: string, highs: Float32Array, width: number, y: (value: number) => number, lows = highs): void {
  pen.beginPath();
  if (highs === lows && highs.length <= width * 4) {
    highs.forEach((sample, at) => pen.lineTo((at * width) / (highs.length - 1), y(sample)));
    pen.strokeStyle = colour;
    pen.lineWidth = 1.25;
    pen.stroke();
    pen.lineWidth = 1;
    return;
  }
  for (let x = 0; x < width; x++) {
    let [low, high] = [Infinity, -Infinity];
    for (let at = Math.floor((x * highs.length) / width); at < ((x + 1) * highs.length) / width; at++) {
      low = Math.min(low, lows[at] ?? low);
      high = Math.max(high, highs[at] ?? high);
    }
    pen.rect(x, y(high) - 0.5, 1, y(low) - y(high) + 1);
  }
  pen.fillStyle = colour;
  pen.fill();
}

/** A pixel for each level, from the colour of the background to white. */
const palette = ((): Uint32Array => {
  const pen = new OffscreenCanvas(256, 1).getContext("2d");
  if (!pen) return new Uint32Array(256);
  const gradient = pen.createLinearGradient(0, 0, 256, 0);
  const stops = { 0.1: ink.well, 0.3: "#1b2452", 0.48: "#1f6590", 0.62: "#2fb9ae", 0.76: "#d9e57a", 0.95: "#ffffff" };
  for (const [at, colour] of Object.entries(stops)) gradient.addColorStop(Number(at), colour);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 256, 1);
  return new Uint32Array(pen.getImageData(0, 0, 256, 1).data.buffer);
})();

export function spectrogramImage({ columns, rows, cells }: Spectrogram): ImageData {
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  bytes(cells).forEach((level, cell) => (pixels[(rows - 1 - (cell % rows)) * columns + Math.floor(cell / rows)] = palette[level] ?? 0));
  return image;
}

export type Range = Pick<Spectrogram, "low" | "high">;

/** How far down a spectrogram a frequency lies, from 0 to 1. */
export function depthOf(hertz: number, { low, high }: Range): number {
  return Math.log(high / hertz) / Math.log(high / low);
}

export function drawFrequencies(pen: Pen, range: Range, width: number, height: number): void {
  for (const [hertz, text] of [[100, "100 Hz"], [1000, "1 kHz"], [10_000, "10 kHz"]] as const) {
    const y = Math.round(depthOf(hertz, range) * height) + 0.5;
    line(pen, "#ffffff18", 0, y, width, y);
    plaque(pen, text, 6, y);
  }
}
