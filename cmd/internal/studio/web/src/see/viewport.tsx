import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { drag } from "../ui/drag";
import { IconButton } from "../ui/icon";
import { clamp } from "../ui/numbers";
import type { Bounds } from "./layout";

/** A large drawing opens no smaller than this, and scrolls. */
const legible = 0.8;

/** Shows an SVG drawing that can be zoomed, scrolled and dragged. */
export function Viewport({ label, bounds, children }: { label: string; bounds: Bounds; children: ComponentChildren }): VNode {
  const { x, y, width, height } = bounds;
  const frame = useRef<HTMLDivElement>(null);
  const middle = useRef({ x: 1, y: 0.5 }); // It opens on the output.
  const [zoom, setZoom] = useState(1);
  const fitting = (): number => Math.min(((frame.current?.offsetWidth ?? 0) - 2) / width, ((frame.current?.offsetHeight ?? 0) - 2) / height, 1.25);

  const zoomTo = (next: number): void => {
    const element = frame.current;
    if (!element) return;
    middle.current = { x: (element.scrollLeft + element.clientWidth / 2) / element.scrollWidth, y: (element.scrollTop + element.clientHeight / 2) / element.scrollHeight };
    setZoom(clamp(next, 0.05, 3));
  };
  useLayoutEffect(() => setZoom(Math.max(fitting(), legible)), []);
  useLayoutEffect(() => {
    const element = frame.current;
    element?.scrollTo(middle.current.x * element.scrollWidth - element.clientWidth / 2, middle.current.y * element.scrollHeight - element.clientHeight / 2);
  }, [zoom]);

  const onPointerDown = (press: PointerEvent): void => {
    const { scrollLeft = 0, scrollTop = 0 } = frame.current ?? {};
    drag(press, (event) => frame.current?.scrollTo(scrollLeft + press.clientX - event.clientX, scrollTop + press.clientY - event.clientY));
  };
  const onWheel = (event: WheelEvent): void => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(zoom * 0.998 ** event.deltaY);
  };
  return (
    <div class="viewport">
      <div class="frame" ref={frame} onWheel={onWheel}>
        <svg role="group" aria-label={label} viewBox={`${x} ${y} ${width} ${height}`} width={width * zoom} height={height * zoom} onPointerDown={onPointerDown}>
          {children}
        </svg>
      </div>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => zoomTo(zoom / 1.3)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomTo(zoom * 1.3)} />
        <IconButton icon="fit" label="Show the whole graph" onClick={() => zoomTo(fitting())} />
      </div>
    </div>
  );
}
