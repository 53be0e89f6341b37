import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EventInfo } from "../protocol";
import { useWatch } from "../state/live";
import { Canvas, caption, dot, type Draw, ink, line, type Pen, ring } from "../ui/canvas";
import { arrow, drag, placeIn } from "../ui/drag";
import { IconButton } from "../ui/icon";
import { clamp, short } from "../ui/numbers";
import { Group } from "../ui/parts";
import { place, settingsOf } from "./voices";

export function drawListener(pen: Pen, x: number, y: number): void {
  pen.fillStyle = ink.text;
  pen.beginPath();
  pen.moveTo(x, y - 7);
  pen.lineTo(x + 5, y + 5);
  pen.lineTo(x, y + 2);
  pen.lineTo(x - 5, y + 5);
  pen.fill();
}

/** A view from above, in which the event is moved around the listener. */
export function Pad({ event }: { event: EventInfo }): VNode {
  useWatch({ mix: true }); // For the listener's position.
  const [zoom, setZoom] = useState(1);
  const { spot } = settingsOf(event);
  /** From the listener to the top edge, in the project's units. */
  const reach = ((event.distance?.far ?? 10) * 1.1) / zoom;
  const moveTo = (right: number, ahead: number): void => place(event, { right: Number(short(right)), ahead: Number(short(ahead)) });

  const draw: Draw = (pen, width, height) => {
    const [x, y, scale] = [width / 2, height / 2, height / 2 / reach];
    line(pen, ink.grid, x, 0, x, height);
    line(pen, ink.grid, 0, y, width, y);
    const far = event.distance?.far ?? 10;
    if (event.distance) dot(pen, `${ink.accent}22`, x, y, event.distance.near * scale);
    for (let radius = far / 2; radius * scale > 14; radius /= 2) ring(pen, ink.grid, x, y, radius * scale);
    ring(pen, ink.line, x, y, far * scale);
    caption(pen, event.distance ? `far ${short(far)}` : short(far), x + far * scale + 4, y - 8);
    caption(pen, "front", 8, 12);
    caption(pen, "behind", 8, height - 11);
    drawListener(pen, x, y);
    if (!spot) return;
    const [spotX, spotY] = [x + spot.right * scale, y - spot.ahead * scale];
    line(pen, `${ink.accent}66`, x, y, spotX, spotY);
    dot(pen, ink.accent, spotX, spotY, 6);
  };

  const onPointerDown = (press: PointerEvent): void => {
    const pad = press.currentTarget as HTMLElement;
    drag(press, (pointer) => {
      const { x, y } = placeIn(pad, pointer);
      moveTo(((clamp(x, 0, 1) * 2 - 1) * reach * pad.clientWidth) / pad.clientHeight, (1 - clamp(y, 0, 1) * 2) * reach);
    });
  };
  const onKeyDown = (key: KeyboardEvent): void => {
    const direction = arrow(key);
    const step = reach / (key.shiftKey ? 110 : 11);
    if (direction) moveTo((spot?.right ?? 0) + direction.x * step, (spot?.ahead ?? 0) - direction.y * step);
  };

  const tools = (
    <>
      {spot && <IconButton icon="reset" label="Put it back at the listener" onClick={() => place(event)} />}
      <IconButton icon="minus" label="Zoom the pad out" onClick={() => setZoom(zoom / 2)} />
      <IconButton icon="plus" label="Zoom the pad in" onClick={() => setZoom(zoom * 2)} />
    </>
  );
  return (
    <Group title="Position" tools={tools}>
      <Canvas class="pad" role="application" tabIndex={0} label="Position around the listener. Drag, or use the arrow keys." {...{ draw, onPointerDown, onKeyDown }} />
      <p class="hint" aria-live="polite">
        {spot
          ? `${short(Math.abs(spot.right))} ${spot.right < 0 ? "left" : "right"}, ${short(Math.abs(spot.ahead))} ${spot.ahead < 0 ? "behind" : "ahead"}: ${short(Math.hypot(spot.right, spot.ahead))} away`
          : "Drag to move it around the listener."}
        {spot && !event.distance && <span> · With no <code>distance</code> line, it is as loud anywhere.</span>}
      </p>
    </Group>
  );
}
