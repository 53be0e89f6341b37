import type { VNode } from "preact";
import { call } from "../state/link";
import { revision, useAnswer } from "../state/live";
import { percentText, short } from "../ui/numbers";

/** What a voice of the event costs. Measuring takes a moment of a core, so it waits for a pause in the editing. */
export function Cost({ event }: { event: string }): VNode {
  const { answer, error, busy } = useAnswer(() => call("cost", { event }), [event, revision.value], 700);
  return (
    <dl class={`cost ${busy ? "stale" : ""}`} aria-label="Cost per voice" title={error ?? "Measured on this machine, as a share of one core"}>
      <div>
        <dt>One voice</dt>
        <dd>{answer ? percentText(answer.alone) : "–"}</dd>
      </div>
      <div>
        <dt>Each of many</dt>
        <dd>{answer ? percentText(answer.packed) : "–"}</dd>
      </div>
      <div>
        <dt>Voices a core</dt>
        <dd>{answer ? Number(short(answer.voicesPerCore)).toLocaleString("en") : "–"}</dd>
      </div>
    </dl>
  );
}
