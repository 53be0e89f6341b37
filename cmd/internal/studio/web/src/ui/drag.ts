/** A pointer's place in an element: 0 to 1 from its left and its top, and past those outside it. */
export interface Place {
  x: number;
  y: number;
}

export function placeIn(element: Element, event: MouseEvent): Place {
  const box = element.getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}

/** Follows the pointer from a press until it is let go. */
export function drag(press: PointerEvent, move: (event: PointerEvent) => void, end?: () => void): void {
  if (press.button !== 0) return;
  const over = new AbortController();
  const finish = (): void => {
    over.abort();
    end?.();
  };
  addEventListener("pointermove", move, { signal: over.signal });
  addEventListener("pointerup", finish, { signal: over.signal });
  addEventListener("pointercancel", finish, { signal: over.signal });
  move(press);
}

const arrows: Record<string, Place> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Takes an arrow key, and gives its direction on the screen. */
export function arrow(event: KeyboardEvent): Place | undefined {
  const direction = arrows[event.key];
  if (direction) event.preventDefault();
  return direction;
}
