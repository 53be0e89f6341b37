import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { clamp, decibelText, toDecibels } from "./numbers";

export const floorDecibels = -60;
export const topDecibels = 12;
const holdMs = 1500;

/** Where a level lies on a meter or a fader, from 0 to 1. */
export function heightOf(gain: number): number {
  return clamp((toDecibels(gain) - floorDecibels) / (topDecibels - floorDecibels), 0, 1);
}

/** The highest recent peak. */
export function usePeakHold(peak: number): number {
  const hold = useRef({ peak, since: 0 });
  const now = performance.now();
  if (peak >= hold.current.peak || now - hold.current.since > holdMs) hold.current = { peak, since: now };
  return hold.current.peak;
}

/** A level meter. It stands upright in a channel strip, and lies down elsewhere. */
export function Meter({ label, peak, rms = peak }: { label: string; peak: number; rms?: number }): VNode {
  const held = usePeakHold(peak);
  return (
    <div
      class={`meter ${held >= 1 ? "over" : ""}`}
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={1}
      aria-valuenow={Number(heightOf(peak).toFixed(2))}
      aria-valuetext={decibelText(peak)}
    >
      <i class="peak" style={{ "--level": heightOf(peak) }} />
      <i class="rms" style={{ "--level": heightOf(rms) }} />
      {heightOf(held) > 0 && <i class="held" style={{ "--level": heightOf(held) }} />}
    </div>
  );
}
