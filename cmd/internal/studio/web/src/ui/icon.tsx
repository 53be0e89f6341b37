import type { VNode } from "preact";

const paths = {
  play: "M5 3l8 5-8 5z",
  stop: "M4 4h8v8H4z",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  oneshot: "M2 13h1.5L5 3c1.5 7 3 10 9 10",
  loop: "M2 8c1.5-6 4-6 6 0s4.5 6 6 0",
  instrument: "M2.5 3.5h11v9h-11zM6.2 3.5v9M9.8 3.5v9",
  piece: "M6 12V4l7-1.5v8M6 12a1.7 1.7 0 1 1 0-.1M13 10.5a1.7 1.7 0 1 1 0-.1",
  reset: "M3 3v3.5h3.5M3.3 6.5A5 5 0 1 1 3.5 10",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }): VNode {
  return (
    <button type="button" class="quiet square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
