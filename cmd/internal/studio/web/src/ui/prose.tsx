import { type ComponentChildren, render, type VNode } from "preact";

/** Plain text in which `code` stands in backticks. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** An element for a tooltip of the editor. */
export function helpBox(children: ComponentChildren): HTMLElement {
  const box = document.createElement("div");
  box.className = "help";
  render(children, box);
  return box;
}
