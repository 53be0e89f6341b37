// Tuning the bands: by their edges on the spectrogram, or in a list.
import type { VNode } from "preact";
import { Field, NumberField, Slider } from "../hear/controls";
import type { Band, ParamInfo, Song } from "../protocol";
import { depthOf, type Range } from "../see/pictures";
import { attempt, tell } from "../state/toasts";
import { seriesColour } from "../ui/canvas";
import { arrow, drag, placeIn } from "../ui/drag";
import { IconButton } from "../ui/icon";
import { clamp, countText, hertzText, short } from "../ui/numbers";
import { Group } from "../ui/parts";
import { bands, tune } from "./song";

const edges = ["low", "high"] as const;
const mostBands = 16;
const narrowest = 1.12;
const sensitivity: ParamInfo = { name: "sensitivity", default: 1, min: 0.1, max: 10 };

function change(index: number, fields: Partial<Band>): void {
  tune(bands.value.map((band, at) => (at === index ? { ...band, ...fields } : band)));
}

function moveEdge(index: number, edge: "low" | "high", hertz: number): void {
  const band = bands.value[index];
  if (band) change(index, { [edge]: Number(short(edge === "low" ? clamp(hertz, 20, band.high / narrowest) : clamp(hertz, band.low * narrowest, 20_000))) });
}

/** Each band as a frame over the spectrogram, with a grip on each edge. The grips stand side by side, since bands may share an edge. */
export function BandEdges({ range }: { range: Range }): VNode {
  const depth = (hertz: number): number => clamp(depthOf(hertz, range), 0, 1);
  return (
    <>
      {bands.value.map((band, index) => (
        <div class="band" style={{ "--hue": seriesColour(index), "--place": index / Math.max(bands.value.length, 6), top: `${100 * depth(band.high)}%`, bottom: `${100 - 100 * depth(band.low)}%` }}>
          <b>{band.name}</b>
          {edges.map((edge) => {
            const onPointerDown = (press: PointerEvent): void => {
              const picture = (press.currentTarget as Element).closest(".band")?.parentElement;
              if (picture) drag(press, (event) => event !== press && moveEdge(index, edge, range.high * (range.low / range.high) ** placeIn(picture, event).y));
            };
            const onKeyDown = (key: KeyboardEvent): void => {
              const direction = arrow(key);
              if (direction) moveEdge(index, edge, band[edge] * 2 ** ((direction.x - direction.y) / 12));
            };
            return (
              <span class={`grip ${edge}`} role="slider" tabIndex={0} aria-label={`${edge} edge of ${band.name}`} aria-orientation="vertical" aria-valuemin={20} aria-valuemax={20_000} aria-valuenow={band[edge]} {...{ onPointerDown, onKeyDown }}>
                {hertzText(band[edge])}
              </span>
            );
          })}
        </div>
      ))}
    </>
  );
}

function BandCard({ band, index, onsets }: { band: Band; index: number; onsets?: number }): VNode {
  const control = { param: sensitivity, value: band.sensitivity, label: `Sensitivity of ${band.name}`, onChange: (value: number) => change(index, { sensitivity: Number(short(value)) }) };
  return (
    <div class="band-card" style={{ "--hue": seriesColour(index) }}>
      <div class="row">
        <Field label={`Name of band ${index + 1}`} text={band.name} onCommit={(name) => change(index, { name: name.trim() })} />
        <span class="hint grow">{onsets === undefined ? "" : countText(onsets, "onset")}</span>
        {bands.value.length > 1 && <IconButton icon="close" label={`Remove ${band.name}`} onClick={() => tune(bands.value.filter((other) => other !== band))} />}
      </div>
      <div class="row">
        <span class="hint grow">range</span>
        {edges.map((edge) => <NumberField param={{ name: `${band.name} ${edge}`, unit: "Hz", default: 0 }} value={band[edge]} onChange={(hertz) => moveEdge(index, edge, hertz)} />)}
      </div>
      <div class="row">
        <span class="hint">sensitivity</span>
        <Slider {...control} byRatio />
        <NumberField {...control} />
      </div>
    </div>
  );
}

export function BandList({ analysis }: { analysis: Song }): VNode {
  const add = (): void => {
    const name = Array.from({ length: mostBands }, (_, index) => `band${index + 1}`).find((free) => !bands.value.some((band) => band.name === free));
    if (name) tune([...bands.value, { name, low: 400, high: 1600, sensitivity: 1 }]);
  };
  const written = `bands "${bands.value.map((band) => `${band.name}=${band.low}..${band.high}Hz${band.sensitivity === 1 ? "" : `:${band.sensitivity}`}`).join(", ")}"`;
  const copy = (): void => attempt(navigator.clipboard.writeText(written).then(() => tell("Copied the bands.")));
  return (
    <>
      <Group title="Bands" tools={bands.value.length < mostBands && <IconButton icon="plus" label="Add a band" onClick={add} />}>
        {bands.value.map((band, index) => <BandCard {...{ band, index }} onsets={analysis.bands.find(({ name }) => name === band.name)?.onsets.length} />).reverse()}
      </Group>
      <Group title="For a patch" tools={<button type="button" class="small" aria-label="Copy the bands" onClick={copy}>Copy</button>}>
        <code class="written">{written}</code>
        <p class="hint">Write it after <code>song "FILE"</code>.</p>
      </Group>
    </>
  );
}
