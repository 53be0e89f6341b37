// How a param's value is laid along a slider, shown and typed, in its own unit.
import type { ParamInfo } from "../protocol";
import { clamp, decibelText, fromDecibels, hertzText, short, toDecibels } from "../ui/numbers";

export interface Scale {
  /** These three are positions of the slider. */
  min: number;
  max: number;
  step: number;
  position: (value: number) => number;
  value: (position: number) => number;
}

const quietest = -60;
const toSemitones = (ratio: number): number => 12 * Math.log2(ratio);
const fromSemitones = (semitones: number): number => 2 ** (semitones / 12);

/** The declared range, or else one that is likely to be of use. */
function rangeOf({ min, max, unit, default: initial }: ParamInfo): [number, number] {
  if (min !== undefined && max !== undefined) return [min, max];
  const value = Number(initial);
  if (unit === "dB") return [0, Math.max(4, value)];
  if (unit === "st") return [Math.min(0.25, value), Math.max(4, value)];
  if (unit === "Hz" && value > 0) return [value / 16, Math.max(value, Math.min(value * 16, 20_000))];
  const reach = Math.abs(value) <= 1 && unit !== "s" ? 1 : Math.abs(value) * 4 || 10;
  return [value < 0 ? -reach : 0, reach];
}

/** With `byRatio`, a plain number is laid out as a frequency is. */
export function scaleOf(param: ParamInfo, byRatio = false): Scale {
  const [low, high] = rangeOf(param);
  const between = (step: number, position: Scale["position"], value: Scale["value"]): Scale => ({
    // The ends are whole steps, so that the steps are round numbers.
    min: Number((Math.floor(position(low) / step + 1e-6) * step).toPrecision(12)),
    max: Number((Math.ceil(position(high) / step - 1e-6) * step).toPrecision(12)),
    step,
    position,
    value: (at) => clamp(value(at), low, high),
  });
  if (param.unit === "dB" && low >= 0) {
    return between(0.5, (gain) => Math.max(toDecibels(gain), quietest), (decibels) => (decibels <= quietest ? 0 : fromDecibels(decibels)));
  }
  if (param.unit === "st" && low > 0) return between(0.1, toSemitones, fromSemitones);
  if ((byRatio || param.unit === "Hz" || param.unit === "s") && low > 0 && high >= low * 8) {
    return between(0.25, (value) => toSemitones(value / 440), (semitones) => Number((440 * fromSemitones(semitones)).toPrecision(4)));
  }
  return between(10 ** Math.floor(Math.log10((high - low || 1) / 50)), (value) => value, (value) => value);
}

export function valueText(value: number, unit: ParamInfo["unit"]): string {
  switch (unit) {
    case "Hz":
      return hertzText(value);
    case "s":
      return value !== 0 && Math.abs(value) < 1 ? `${short(value * 1000)} ms` : `${short(value)} s`;
    case "dB":
      return decibelText(value);
    case "st":
      return `${Math.round(toSemitones(value) * 100) / 100} st`;
    case "%":
      return `${short(value * 100)}%`;
    default:
      return `${short(value)} ${unit ?? ""}`.trim();
  }
}

const factors: Record<string, Record<string, number>> = { Hz: { hz: 1, k: 1000, khz: 1000 }, s: { s: 1, ms: 0.001 } };

/** Reads what was typed. A bare number is in Hz, seconds, or the unit that is shown. */
export function parseValue(text: string, unit: ParamInfo["unit"]): number | undefined {
  const [, digits, suffix = ""] = /^([-+]?(?:\d+\.?\d*|\.\d+|∞))\s*([a-z%]*)$/.exec(text.trim().toLowerCase()) ?? [];
  const factor = suffix === "" || suffix === unit?.toLowerCase() ? 1 : factors[unit ?? ""]?.[suffix];
  const number = Number(digits?.replace("∞", "Infinity")) * (factor ?? NaN);
  const value = unit === "dB" ? fromDecibels(number) : unit === "st" ? fromSemitones(number) : unit === "%" ? number / 100 : number;
  return Number.isFinite(value) ? value : undefined;
}
