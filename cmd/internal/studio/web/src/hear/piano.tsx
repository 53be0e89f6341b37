import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { EventInfo } from "../protocol";
import { drag } from "../ui/drag";
import { IconButton } from "../ui/icon";
import { isTyping } from "../ui/keys";
import { clamp } from "../ui/numbers";
import { Group } from "../ui/parts";
import { start, stop } from "./voices";

/** By their place on the keyboard, whatever its layout. */
const letters = [..."AWSEDFTGYHUJKOL"];
const names = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

function takes(event: EventInfo, name: string): boolean {
  return event.params.some((param) => param.name === name);
}

export function isInstrument(event: EventInfo): boolean {
  return takes(event, "freq") || takes(event, "note");
}

export function Piano({ event }: { event: EventInfo }): VNode {
  const [octave, setOctave] = useState(takes(event, "freq") ? 4 : 2);
  const [down, setDown] = useState<string[]>([]);
  const held = useMemo(() => new Map<string, string>(), []); // The instance of each letter.
  const shift = (by: number): void => setOctave((last) => clamp(last + by, 0, 8));

  const press = (letter: string): void => {
    if (held.has(letter)) return;
    const note = 12 * (octave + 1) + letters.indexOf(letter);
    const pitch = Object.entries({ note, freq: Number((440 * 2 ** ((note - 69) / 12)).toFixed(3)) });
    held.set(letter, start(event, Object.fromEntries(pitch.filter(([name]) => takes(event, name)))));
    setDown([...held.keys()]);
  };
  const release = (letter: string): void => {
    const id = held.get(letter);
    if (id && !event.oneshot) stop([id]);
    held.delete(letter);
    setDown([...held.keys()]);
  };
  const releaseAll = (): void => [...held.keys()].forEach(release);

  useEffect(() => {
    const over = new AbortController();
    const onKey = (key: KeyboardEvent): void => {
      const letter = key.code.replace("Key", "");
      if (key.repeat || key.ctrlKey || key.metaKey || key.altKey || isTyping(key)) return;
      if (letters.includes(letter)) press(letter);
      if (letter === "Z" || letter === "X") shift(letter === "Z" ? -1 : 1);
    };
    addEventListener("keydown", onKey, over);
    addEventListener("keyup", (key) => release(key.code.replace("Key", "")), over);
    addEventListener("blur", releaseAll, over);
    return () => over.abort();
  }, [event, octave]);
  useEffect(() => releaseAll, []);

  const tools = (
    <>
      <IconButton icon="minus" label="Octave down (Z)" onClick={() => shift(-1)} />
      <span class="figure">C{octave}</span>
      <IconButton icon="plus" label="Octave up (X)" onClick={() => shift(1)} />
    </>
  );
  return (
    <Group title="Keyboard" tools={tools}>
      <div class="piano" tabIndex={0} role="application" aria-label="Piano. The letters A to L play notes.">
        {letters.map((letter, index) => {
          const name = names[index % 12] ?? "";
          const onPointerDown = (pointer: PointerEvent): void => drag(pointer, () => press(letter), () => release(letter));
          return (
            <span key={letter} class={`${name.includes("#") ? "black" : "white"} ${down.includes(letter) ? "down" : ""}`} title={`${name}${octave + Math.floor(index / 12)}`} {...{ onPointerDown }}>
              {letter}
            </span>
          );
        })}
      </div>
    </Group>
  );
}
