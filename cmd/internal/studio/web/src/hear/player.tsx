import type { VNode } from "preact";
import { Globals } from "../mix/settings";
import type { EventInfo } from "../protocol";
import { Cost } from "../see/cost";
import { Icon, IconButton } from "../ui/icon";
import { modifier } from "../ui/keys";
import { Group } from "../ui/parts";
import { Prose } from "../ui/prose";
import { CommandControl, ParamControl } from "./controls";
import { Pad } from "./pad";
import { isInstrument, Piano } from "./piano";
import { adjust, command, emitted, idsOf, paramsOf, resetParams, setParam, settingsOf, stop, toggle } from "./voices";

export function kindOf(event: EventInfo): "piece" | "instrument" | "oneshot" | "loop" {
  if (event.piece) return "piece";
  if (isInstrument(event)) return "instrument";
  return event.oneshot ? "oneshot" : "loop";
}

function Transport({ event }: { event: EventInfo }): VNode {
  const ids = idsOf(event.name);
  const { repeat = false } = settingsOf(event);
  const stops = ids.length > 0 && (repeat || !event.oneshot);
  return (
    <div class="transport">
      <button type="button" class={`primary ${ids.length > 0 ? "playing" : ""}`} title={`Space, or ${modifier}Enter in the editor`} onClick={() => toggle(event)}>
        <Icon name={stops ? "stop" : "play"} />
        {stops ? "Stop" : "Play"}
      </button>
      {event.oneshot && (
        <>
          <button type="button" aria-pressed={repeat} title="Play it again each time it ends" onClick={() => adjust(event, { repeat: !repeat })}>
            Repeat
          </button>
          <button type="button" class="square" aria-label={`Cut ${event.name} short`} title="Cut it short" disabled={ids.length === 0} onClick={() => stop(ids)}>
            <Icon name="stop" />
          </button>
        </>
      )}
    </div>
  );
}

function Emits({ event }: { event: EventInfo }): VNode | null {
  const last = emitted.value.filter((emit) => emit.event === event.name).slice(-4);
  if (last.length === 0) return null;
  return <Group title="Told the game">{last.map(({ text }) => <code class="emit">{text}</code>)}</Group>;
}

/** The controls of an event, made from its declaration. */
export function Player({ event }: { event: EventInfo }): VNode {
  const moved = new Map(Object.entries(paramsOf(event)));
  // A piece's section and bar are set from the Music view.
  const params = event.params.filter(({ name }) => !(event.piece && (name === "section" || name === "bar")));
  return (
    <aside class="inspector" aria-label="Player">
      <div class="lead">
        <div class="row">
          <h2>{event.name}</h2>
          <span class="tag">{kindOf(event)}</span>
          {event.bus && <span class="tag" title="Its bus">→ {event.bus}</span>}
        </div>
        {event.doc && <p class="hint" title={event.doc}><Prose text={event.doc} /></p>}
        <Transport event={event} />
      </div>
      <div class="scroll">
        {isInstrument(event) && <Piano event={event} />}
        {params.length > 0 && (
          <Group title="Params" tools={moved.size > 0 && <IconButton icon="reset" label="Reset the params" onClick={() => resetParams(event)} />}>
            {params.map((param) => (
              <ParamControl key={param.name} param={param} value={moved.get(param.name) ?? param.default} onChange={(value) => setParam(event, param.name, value)} />
            ))}
          </Group>
        )}
        {event.commands.length > 0 && (
          <Group title="Commands">
            <div class="commands">
              {event.commands.map((info) => (
                <CommandControl key={info.name} command={info} onSend={(args) => command(event, info.name, args)} />
              ))}
            </div>
          </Group>
        )}
        <Emits event={event} />
        {!event.piece && <Pad event={event} />}
        <Globals />
      </div>
      <Cost event={event.name} />
    </aside>
  );
}
