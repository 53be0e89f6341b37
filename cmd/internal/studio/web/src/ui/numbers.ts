export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function toDecibels(gain: number): number {
  return 20 * Math.log10(gain);
}

export function fromDecibels(decibels: number): number {
  return 10 ** (decibels / 20);
}

/** A number to a few significant digits, with all of its whole part. */
export function short(value: number, digits = 3): string {
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export function decibelText(gain: number): string {
  return gain < 1e-5 ? "-∞ dB" : `${(Math.round(toDecibels(gain) * 10) / 10).toFixed(1)} dB`;
}

export function hertzText(hertz: number): string {
  return hertz >= 1000 ? `${short(hertz / 1000)} kHz` : `${short(hertz)} Hz`;
}

export function percentText(share: number): string {
  return `${short(share * 100, 2)}%`;
}

/** Minutes and seconds, as in 3:07. */
export function clockText(seconds: number, decimals = 0): string {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0")}`;
}

export function countText(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The least of 1, 2, 5, 10, 20 and so on that is not below the value. */
export function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 5].find((step) => step * decade >= value) ?? 10);
}
