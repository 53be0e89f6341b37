// The parts of the Music view that follow a piece: its clock, its sections and its tracks.
import type { VNode } from "preact";
import type { EventInfo, Piece } from "../protocol";
import { Meter } from "../ui/meter";
import { countText, decibelText, short } from "../ui/numbers";
import { Group } from "../ui/parts";

interface Props {
  event: EventInfo;
  piece?: Piece;
}

export function Clock({ piece }: Pick<Props, "piece">): VNode {
  return (
    <div class="clock">
      <dl class="tiles">
        <div class="large"><dt>Bar</dt><dd>{piece ? piece.bar + 1 : "–"}</dd></div>
        <div class="large"><dt>Beat</dt><dd>{piece ? piece.beat + 1 : "–"}</dd></div>
      </dl>
      <div class="beats" aria-hidden="true">
        {Array.from({ length: piece?.beatsPerBar ?? 4 }, (_, beat) => <i class={beat === piece?.beat ? "now" : ""} />)}
      </div>
      <dl class="tiles">
        <div><dt>Tempo</dt><dd>{piece ? short(piece.tempo, 4) : "–"}</dd></div>
        <div><dt>Meter</dt><dd>{piece ? `${piece.beatsPerBar}/${piece.beatUnit}` : "–"}</dd></div>
        <div><dt>Key</dt><dd>{piece?.key || "–"}</dd></div>
      </dl>
    </div>
  );
}

/** `onJump` is left out for a piece of another client, whose IDs this page cannot reach. */
export function Sections({ event, piece, onJump }: Props & { onJump?: (section: string) => void }): VNode | null {
  if (!event.sections?.length) return null;
  return (
    <Group title="Sections" tools={onJump && <span class="hint">Pick one to go there on the next bar.</span>}>
      <div class="sections">
        {event.sections.map(({ name, bars, transition, ending }) => {
          const playing = piece?.section === name;
          const done = playing ? (piece.sectionBar + (piece.beat + piece.fraction) / piece.beatsPerBar) / bars : 0;
          const next = piece?.next === name;
          return (
            <button type="button" key={name} class={next ? "next" : ""} aria-current={playing} disabled={!onJump} style={{ "--level": Math.min(done, 1) }} onClick={() => onJump?.(name)}>
              <span class="row"><strong>{name}</strong>{next && <span class="tag warn">next</span>}</span>
              <span class="hint">
                {playing ? `bar ${piece.sectionBar + 1} of ${short(bars)}` : countText(bars, "bar")}
                {transition && " · transition"}
                {ending && " · ending"}
              </span>
            </button>
          );
        })}
      </div>
    </Group>
  );
}

export function Waiting({ piece }: Pick<Props, "piece">): VNode {
  const waiting = piece?.waiting ?? [];
  return (
    <Group title="Waiting for the music">
      <ul class="waiting">
        {piece?.next && <li><code>section {piece.next}</code></li>}
        {waiting.slice(0, 8).map(({ what, seconds }) => <li><code>{what}</code><span class="figure">in {seconds.toFixed(1)} s</span></li>)}
        {waiting.length > 8 && <li class="hint">and {waiting.length - 8} more</li>}
        {waiting.length === 0 && !piece?.next && <li class="hint none">Nothing.</li>}
      </ul>
    </Group>
  );
}

export function Tracks({ event, piece }: Props): VNode | null {
  if (!event.tracks?.length) return null;
  return (
    <Group title="Tracks">
      <div class="tracks">
        {event.tracks.map(({ name }, index) => {
          const { level = 0, gain } = piece?.tracks[index] ?? {};
          return (
            <div key={name} class={gain !== undefined && gain < 0.001 ? "silenced" : ""}>
              <span class="name">{name}</span>
              <Meter label={`Level of ${name}`} peak={level * (gain ?? 0)} />
              <span class="figure hint">{gain === undefined ? "" : `gain ${decibelText(gain)}`}</span>
            </div>
          );
        })}
      </div>
    </Group>
  );
}
