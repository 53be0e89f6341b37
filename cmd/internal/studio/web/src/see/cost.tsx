import type { VNode } from "preact";
import { call } from "../state/link";
import { revision, useAnswer } from "../state/live";
import { percentText } from "../ui/numbers";

/** What a voice of the event costs. Measuring takes a moment of a core, so it waits for a pause in the editing. */
export function Cost({ event }: { event: string }): VNode {
  const { answer, error, busy } = useAnswer(() => call("cost", { event }), [event, revision.value], 700);
  const missing = error ? "–" : "…";
  return (
    <dl class={`cost ${busy ? "stale" : ""}`} aria-label="Cost per voice" title={error ?? "What a voice takes of one core of this machine: by itself, and among many of its kind"}>
      <div>
        <dt>CPU, alone</dt>
        <dd>{answer ? percentText(answer.alone) : missing}</dd>
      </div>
      <div>
        <dt>Among many</dt>
        <dd>{answer ? percentText(answer.packed) : missing}</dd>
      </div>
      <div>
        <dt>Voices a core</dt>
        <dd>{answer ? answer.voicesPerCore.toLocaleString("en", { maximumSignificantDigits: 2 }) : missing}</dd>
      </div>
    </dl>
  );
}
