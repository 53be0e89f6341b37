// Controls that are made from the declaration of a param or a command.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { CommandInfo, ParamInfo, Value } from "../protocol";
import { tell } from "../state/toasts";
import { clamp } from "../ui/numbers";
import { Select } from "../ui/parts";
import { Prose } from "../ui/prose";
import { parseValue, scaleOf, valueText } from "./scale";

interface Props<T = Value> {
  param: ParamInfo;
  value: T;
  onChange: (value: T) => void;
  label?: string;
}

/** A text field that takes effect on Enter or on leaving it, and is not disturbed by news meanwhile. */
export function Field({ label, text, onCommit }: { label: string; text: string; onCommit: (text: string) => void }): VNode {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      class="field"
      aria-label={label}
      spellcheck={false}
      value={typed ?? text}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => {
        setTyped(undefined);
        onCommit(event.currentTarget.value);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function NumberField({ param, value, onChange, label = param.name }: Props<number>): VNode {
  const commit = (text: string): void => {
    const parsed = parseValue(text, param.unit);
    if (parsed === undefined) tell(`${label} takes a number such as ${valueText(value, param.unit)}, not “${text}”.`, true);
    else onChange(clamp(parsed, param.min ?? -Infinity, param.max ?? Infinity));
  };
  return <Field label={`${label} value`} text={valueText(value, param.unit)} onCommit={commit} />;
}

export function Slider({ param, value, onChange, label = param.name, byRatio }: Props<number> & { byRatio?: boolean }): VNode {
  const { min, max, step, ...scale } = scaleOf(param, byRatio);
  const position = clamp(scale.position(value), min, max);
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={valueText(value, param.unit)}
      {...{ min, max, step }}
      value={position}
      style={{ "--filled": `${(100 * (position - min)) / (max - min)}%` }}
      onInput={(event) => onChange(scale.value(event.currentTarget.valueAsNumber))}
      onDblClick={() => onChange(Number(param.default))}
    />
  );
}

function Entry({ param, value, onChange, label = param.name }: Props): VNode {
  if (param.choices?.length) return <Select {...{ label, onChange }} options={param.choices} value={String(value)} />;
  if (typeof value === "number") return <NumberField {...{ param, value, onChange, label }} />;
  return <Field label={label} text={value} onCommit={onChange} />;
}

export function ParamControl({ children, ...props }: Props & { children?: ComponentChildren }): VNode {
  const { param, value } = props;
  return (
    <div class="param">
      <div class="row">
        <span class="name">{param.name}</span>
        {children}
        <Entry {...props} />
      </div>
      {typeof value === "number" && <Slider {...props} value={value} />}
      {param.doc && (
        <p class="hint" title={param.doc}>
          <Prose text={param.doc} />
        </p>
      )}
    </div>
  );
}

/** For a value that the daemon reports: the user's own stands for a moment, so that old news does not pull the control back. */
export function useHeld<T>(reported: T, onChange: (value: T) => void): [T, (value: T) => void] {
  const [held, setHeld] = useState<{ value: T }>();
  useEffect(() => {
    const timer = setTimeout(() => setHeld(undefined), 1000);
    return () => clearTimeout(timer);
  }, [held]);
  const change = (value: T): void => {
    setHeld({ value });
    onChange(value);
  };
  return [held ? held.value : reported, change];
}

export function CommandControl({ command, onSend }: { command: CommandInfo; onSend: (args: Value[]) => void }): VNode {
  const [given, setGiven] = useState(new Map<string, Value>());
  const valueOf = (arg: ParamInfo): Value => given.get(arg.name) ?? (arg.required ? "0" : arg.default);
  // An argument with no default takes a number or text.
  const sent = (arg: ParamInfo): Value => (arg.required ? (parseValue(String(valueOf(arg)), undefined) ?? valueOf(arg)) : valueOf(arg));
  return (
    <div class={command.args.length ? "command wide" : "command"}>
      <button type="button" title={command.doc} onClick={() => onSend(command.args.map(sent))}>
        {command.name}
      </button>
      {command.args.map((arg) => (
        <label key={arg.name}>
          {arg.name}
          <Entry param={arg} label={`${command.name} ${arg.name}`} value={valueOf(arg)} onChange={(value) => setGiven(new Map(given).set(arg.name, value))} />
        </label>
      ))}
    </div>
  );
}
