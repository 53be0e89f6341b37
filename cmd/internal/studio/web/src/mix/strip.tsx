import type { VNode } from "preact";
import { NumberField, Slider, useHeld } from "../hear/controls";
import type { BusInfo, ParamInfo } from "../protocol";
import { project } from "../state/live";
import { set } from "../state/messages";
import { attempt } from "../state/toasts";
import { heightOf, Meter, topDecibels, usePeakHold } from "../ui/meter";
import { clamp, decibelText, fromDecibels, toDecibels } from "../ui/numbers";
import { chosenBus, differs, flip, muted, readingOf, soloed, writeBack } from "./desk";

const marks = [12, 6, 0, -6, -12, -24, -36, -48, -60];
const deepestDuck = -24;

function Ducking({ bus, duck }: { bus: BusInfo; duck: number }): VNode {
  if (bus.ducks.length === 0) return <div class="duck" />;
  return (
    <div class={`duck ducks ${duck < 0.99 ? "down" : ""}`} style={{ "--level": clamp(toDecibels(duck) / deepestDuck, 0, 1) }} title={`Ducks under ${bus.ducks.map(({ under }) => under).join(", ")}`}>
      duck {decibelText(duck)}
    </div>
  );
}

export function Strip({ bus, column }: { bus: BusInfo; column: number }): VNode {
  const { name } = bus;
  const reading = readingOf(bus);
  const param: ParamInfo = { name: "gain", unit: "dB", default: bus.gain, min: 0, max: fromDecibels(topDecibels) };
  const [value, onChange] = useHeld(Number(reading?.params.gain ?? bus.gain), (gain) => set(`bus.${name}`, { gain }));
  const held = usePeakHold(Math.max(...(reading?.peak ?? [0])));
  const control = { param, value, onChange, label: `${name} fader` };
  const moved = differs(value, bus.gain);
  return (
    <div
      class={`strip ${reading?.silenced ? "silenced" : ""} ${chosenBus.value === name ? "chosen" : ""}`}
      style={{ gridColumn: column }}
      role="group"
      aria-label={`Bus ${name}`}
      onPointerDown={() => (chosenBus.value = name)}
    >
      <strong title={name}>{name}</strong>
      <span class={`figure ${held >= 1 ? "bad" : "hint"}`} title="Peak">{reading?.paused ? "paused" : decibelText(held)}</span>
      <div class="throw">
        <div class="marks" aria-hidden="true">
          {marks.map((mark) => <span style={{ "--level": heightOf(fromDecibels(mark)) }}>{mark}</span>)}
          {reading && differs(reading.gain, Number(reading.params.gain)) && <i style={{ "--level": heightOf(reading.gain) }} title="The gain after snapshots and ducking" />}
        </div>
        <Slider {...control} />
        {(["left", "right"] as const).map((side, index) => <Meter label={`${name} ${side}`} peak={reading?.peak[index] ?? 0} rms={reading?.rms[index]} />)}
      </div>
      <NumberField {...control} />
      <Ducking bus={bus} duck={reading?.duck ?? 1} />
      <div class="pair">
        <button type="button" class="mute" aria-label={`Mute ${name}`} aria-pressed={muted.value.includes(name)} onClick={() => flip(muted, name)}>Mute</button>
        <button type="button" class="solo" aria-label={`Solo ${name}`} aria-pressed={soloed.value.includes(name)} onClick={() => flip(soloed, name)}>Solo</button>
      </div>
      <button
        type="button"
        class={moved ? "accent" : ""}
        aria-label={`Write to patch: ${name} fader`}
        title={`The patch says ${decibelText(bus.gain)}`}
        disabled={!moved || project.value?.libraryOnly}
        onClick={() => attempt(writeBack(bus, param, value))}
      >
        Write to patch
      </button>
    </div>
  );
}
