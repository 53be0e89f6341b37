import { effect, signal } from "@preact/signals";
import type { CanvasHTMLAttributes, VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";

export type Pen = CanvasRenderingContext2D;
export type Draw = (pen: Pen, width: number, height: number) => void;

/** The theme's colours, for what CSS cannot reach. */
export const ink = {
  well: "#0e1116",
  grid: "#222833",
  line: "#3a4352",
  dim: "#8f9aab",
  text: "#e2e7ee",
  accent: "#4fd6c3",
  second: "#8fa8ff",
  warn: "#f0b95e",
  bad: "#ff7b7b",
};

const series = [ink.accent, ink.warn, ink.second, "#f08fc0", "#a5d86e", "#c79bff", "#6cc4f5", "#f59a6c"];

/** The colour of the nth of several things. */
export function seriesColour(index: number): string {
  return series[index % series.length] ?? ink.accent;
}

interface Props extends CanvasHTMLAttributes<HTMLCanvasElement> {
  label: string;
  draw: Draw;
}

/** A canvas in CSS pixels, drawn again when it is resized or rendered, or a signal that `draw` read changes. */
export function Canvas({ label, draw, ...attributes }: Props): VNode {
  const element = useRef<HTMLCanvasElement>(null);
  const size = useMemo(() => signal({ width: 0, height: 0 }), []);

  useEffect(() => {
    const canvas = element.current;
    if (!canvas) return;
    const observer = new ResizeObserver(() => {
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      size.value = { width: canvas.clientWidth, height: canvas.clientHeight };
    });
    observer.observe(canvas);
    return () => observer.disconnect();
  }, []);

  useEffect(
    () =>
      effect(() => {
        const { width, height } = size.value;
        const pen = element.current?.getContext("2d");
        if (!pen || width === 0 || height === 0) return;
        pen.save();
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.clearRect(0, 0, width, height);
        pen.font = "11px Inter, sans-serif";
        pen.textBaseline = "middle";
        draw(pen, width, height);
        pen.restore();
      }),
    [draw],
  );

  return <canvas ref={element} role="img" aria-label={label} {...attributes} />;
}

export function line(pen: Pen, colour: string, x1: number, y1: number, x2: number, y2: number): void {
  pen.strokeStyle = colour;
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
}

export function dot(pen: Pen, colour: string, x: number, y: number, radius: number): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function ring(pen: Pen, colour: string, x: number, y: number, radius: number): void {
  pen.strokeStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

export function caption(pen: Pen, text: string, x: number, y: number, align: CanvasTextAlign = "left", colour = ink.dim): void {
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/** A caption that stays legible over a picture. */
export function plaque(pen: Pen, text: string, x: number, y: number, align: "left" | "right" = "left"): void {
  const { width } = pen.measureText(text);
  pen.fillStyle = `${ink.well}dd`;
  pen.fillRect(x - 4 - (align === "right" ? width : 0), y - 7, width + 8, 14);
  caption(pen, text, x, y, align);
}
