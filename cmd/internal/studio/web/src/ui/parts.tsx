import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface PanelProps {
  title: string;
  class?: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, class: kind = "", tools, children }: PanelProps): VNode {
  return (
    <section class={`panel ${kind}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** Stands where there is nothing to show yet, and says how to get something. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

interface ChoiceProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** A row of buttons of which one is down. */
export function Segmented<T extends string>({ label, options, value, onChange }: ChoiceProps<T>): VNode {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {options.map((option) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {option}
        </button>
      ))}
    </div>
  );
}

export function Select({ label, options, value, onChange }: ChoiceProps<string>): VNode {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

export function Search({ label, example, value, onChange }: Omit<ChoiceProps<string>, "options"> & { example?: string }): VNode {
  return <input type="search" aria-label={label} placeholder={example ? `Filter, as in: ${example}` : label} value={value} onInput={(event) => onChange(event.currentTarget.value)} />;
}

interface DialogProps {
  title: string;
  onClose: () => void;
  onSubmit?: () => void;
  children: ComponentChildren;
}

/** A modal form. Escape closes it. */
export function Dialog({ title, onClose, onSubmit, children }: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close(); // Gives the focus back.
  }, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit?.();
  };
  return (
    <dialog ref={element} aria-label={title} onCancel={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
      </form>
    </dialog>
  );
}

/** A titled part of a panel. */
export function Group({ title, tools, children }: Omit<PanelProps, "class">): VNode {
  return (
    <div class="group" role="group" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {tools}
      </header>
      {children}
    </div>
  );
}
