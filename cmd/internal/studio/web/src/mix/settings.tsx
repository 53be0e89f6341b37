// What stands beside the faders: the chosen bus, the snapshots and the globals.
import type { VNode } from "preact";
import { CommandControl, ParamControl, useHeld } from "../hear/controls";
import { valueText } from "../hear/scale";
import type { BusInfo, ParamInfo, SnapshotInfo, Value } from "../protocol";
import { mix, placeText, project, useWatch } from "../state/live";
import { send, set, word } from "../state/messages";
import { edit } from "../state/place";
import { attempt } from "../state/toasts";
import { decibelText } from "../ui/numbers";
import { Group } from "../ui/parts";
import { Prose } from "../ui/prose";
import { buses, differs, readingOf, writeBack } from "./desk";

function BusParam({ bus, param }: { bus: BusInfo; param: ParamInfo }): VNode {
  const [value, onChange] = useHeld(readingOf(bus)?.params[param.name] ?? param.default, (next) => set(`bus.${bus.name}`, { [param.name]: next }));
  return (
    <ParamControl {...{ param, value, onChange }} label={`${bus.name} ${param.name}`}>
      {typeof value === "number" && differs(value, Number(param.default)) && (
        <button type="button" class="accent small" aria-label={`Write to patch: ${bus.name} ${param.name}`} onClick={() => attempt(writeBack(bus, param, value))}>Write</button>
      )}
    </ParamControl>
  );
}

export function BusHeading({ bus }: { bus: BusInfo }): VNode {
  const { span } = bus;
  return (
    <div class="lead">
      <div class="row">
        <h2>{bus.name}</h2>
        <span class="tag">bus</span>
      </div>
      {bus.doc && <p class="hint" title={bus.doc}><Prose text={bus.doc} /></p>}
      {span && <button type="button" class="link" onClick={() => edit(span)}>{placeText(span)}</button>}
    </div>
  );
}

export function BusSettings({ bus }: { bus: BusInfo }): VNode {
  const params = bus.params.filter(({ name }) => name !== "gain");
  const senders = buses.value.filter(({ sends }) => sends.includes(bus.name)).map(({ name }) => name);
  return (
    <>
      <Group title="Routing">
        <dl class="facts">
          <dt>Plays into</dt>
          <dd>{bus.name === "master" ? "the limiter and the output" : bus.bus || "master"}</dd>
          {bus.sends.length > 0 && [<dt>Sends to</dt>, <dd>{bus.sends.join(", ")}</dd>]}
          {senders.length > 0 && [<dt>Sent from</dt>, <dd>{senders.join(", ")}</dd>]}
          {bus.ducks.map(({ under, gain, attack, hold, release }) => [
            <dt>Ducks under</dt>,
            <dd>
              {under}, by {decibelText(gain)}
              <p class="hint">attack {valueText(attack, "s")}, hold {valueText(hold, "s")}, release {valueText(release, "s")}</p>
            </dd>,
          ])}
        </dl>
      </Group>
      {params.length > 0 && <Group title="Params">{params.map((param) => <BusParam key={`${bus.name} ${param.name}`} {...{ bus, param }} />)}</Group>}
      {bus.commands.length > 0 && (
        <Group title="Commands">
          <div class="commands">
            {bus.commands.map((command) => <CommandControl key={command.name} command={command} onSend={(args) => send(`send bus.${bus.name} ${command.name} ${args.map(word).join(" ")}`)} />)}
          </div>
        </Group>
      )}
    </>
  );
}

function Snapshot({ snapshot: { name, settings } }: { snapshot: SnapshotInfo }): VNode {
  const [value, onChange] = useHeld<Value>(mix.value?.snapshots[name] ?? 0, (intensity) => set(`snapshot.${name}`, { intensity }));
  const described = settings.map(({ bus, param, value: target }) => {
    const unit = param === "gain" ? "dB" : buses.value.find((other) => other.name === bus)?.params.find((other) => other.name === param)?.unit;
    return `${bus} ${param} ${valueText(target, unit)}`;
  });
  const on = Number(value) > 0;
  return (
    <ParamControl param={{ name, doc: described.join(", "), unit: "%", default: 0, min: 0, max: 1 }} label={`Snapshot ${name}`} {...{ value, onChange }}>
      <button type="button" class="small" aria-label={`Snapshot ${name} on`} aria-pressed={on} onClick={() => onChange(on ? 0 : 1)}>On</button>
    </ParamControl>
  );
}

export function Snapshots(): VNode {
  const snapshots = project.value?.snapshots ?? [];
  return (
    <Group title="Snapshots">
      {snapshots.map((snapshot) => <Snapshot key={snapshot.name} snapshot={snapshot} />)}
      {snapshots.length === 0 && <p class="hint">None yet. Write one as <code>snapshot quiet {"{ master.gain = -12dB }"}</code>.</p>}
    </Group>
  );
}

function Global({ param }: { param: ParamInfo }): VNode {
  useWatch({ mix: true });
  const [value, onChange] = useHeld(mix.value?.globals[param.name] ?? param.default, (next) => set("global", { [param.name]: next }));
  return <ParamControl {...{ param, value, onChange }} label={`Global ${param.name}`} />;
}

export function Globals(): VNode | null {
  const globals = project.value?.globals ?? [];
  return globals.length ? <Group title="Globals">{globals.map((param) => <Global key={param.name} param={param} />)}</Group> : null;
}
