import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { paramsOf } from "../hear/voices";
import type { EventInfo, GraphNode } from "../protocol";
import { call } from "../state/link";
import { useAnswer } from "../state/live";
import { word } from "../state/messages";
import { edit } from "../state/place";
import { Canvas, type Draw, ink, line, type Pen, plaque } from "../ui/canvas";
import { arrow, drag, placeIn } from "../ui/drag";
import { IconButton } from "../ui/icon";
import { clamp, short } from "../ui/numbers";
import { Empty, Panel, Select } from "../ui/parts";
import { drawWave, floats } from "./pictures";

/** The node whose wire was clicked. */
export const probed = signal<GraphNode>();

const lengths = ["0.2 s", "1 s", "3 s", "10 s"];
const noCommand = "no command";
const closeSeconds = 0.02;

interface Take {
  rate: number;
  samples: Float32Array;
  min: number;
  max: number;
}

function plot(pen: Pen, samples: Float32Array, { min, max }: Take, width: number, height: number): void {
  const [low, high] = [Math.min(min, 0), Math.max(max, 0)];
  const y = (value: number): number => height - 8 - ((value - low) / (high - low || 1)) * (height - 16);
  line(pen, ink.line, 0, y(0), width, y(0));
  drawWave(pen, ink.warn, samples, width, y);
}

function Waveforms({ take }: { take: Take }): VNode {
  const { samples, rate } = take;
  const [picked, setPicked] = useState<number>();
  const share = Math.min((closeSeconds * rate) / samples.length, 1);
  const from = clamp((picked ?? samples.indexOf(Math.fround(take.max)) / samples.length) - share / 2, 0, 1 - share);
  const seconds = samples.length / rate;

  const drawWhole: Draw = (pen, width, height) => {
    plot(pen, samples, take, width, height);
    pen.fillStyle = "#ffffff30";
    pen.fillRect(from * width, 0, Math.max(share * width, 2), height);
  };
  const drawClose: Draw = (pen, width, height) => {
    plot(pen, samples.subarray(from * samples.length, (from + share) * samples.length), take, width, height);
    plaque(pen, `20 ms from ${short(from * seconds)} s`, width - 8, height - 11, "right");
  };
  const onPointerDown = (press: PointerEvent): void => {
    const canvas = press.currentTarget as Element;
    drag(press, (event) => setPicked(placeIn(canvas, event).x));
  };
  const onKeyDown = (key: KeyboardEvent): void => {
    const direction = arrow(key);
    if (direction) setPicked(from + share / 2 + direction.x * Math.max(share / 2, 0.01));
  };
  return (
    <div class="waveforms">
      <Canvas role="application" tabIndex={0} label="The whole waveform. Drag, or use the arrow keys, to move the close-up." draw={drawWhole} {...{ onPointerDown, onKeyDown }} />
      <Canvas label="A close-up of the waveform" draw={drawClose} />
    </div>
  );
}

/** The waveform of one wire, rendered aside from the sound with the player's params. */
export function Probe({ event, node }: { event: EventInfo; node: GraphNode }): VNode {
  const [length, setLength] = useState("1 s");
  const [commandName, setCommandName] = useState(noCommand);
  const channels = node.channels === 2 ? ["left", "right"] : Array.from({ length: node.channels }, (_, index) => `item ${index}`);
  const [channelName, setChannelName] = useState("");
  const channel = Math.max(channels.indexOf(channelName), 0);
  useEffect(() => () => (probed.value = undefined), []);

  const params = paramsOf(event);
  const seconds = parseFloat(length);
  const holdSeconds = seconds * 0.75;
  const ask = async (): Promise<Take> => {
    const info = event.commands.find(({ name }) => name === commandName);
    const command = info && [info.name, ...info.args.map((arg) => word(arg.required ? 0 : arg.default))].join(" ");
    const probe = await call("probe", { event: event.name, node: node.id, channel, seconds, params, command, hold: event.oneshot ? undefined : holdSeconds });
    return { ...probe, samples: floats(probe.samples) };
  };
  const { answer, error } = useAnswer(ask, [node, channel, length, commandName, JSON.stringify(params)], 60);

  const { span } = node;
  const tools = (
    <>
      <span class="figure name">
        {answer ? `${short(answer.min)} to ${short(answer.max)}` : "Rendering…"}
        {answer && !event.oneshot && <span class="hint"> · stopped at {short(holdSeconds)} s</span>}
      </span>
      {span && <button type="button" class="quiet" onClick={() => edit(span)}>Line {span.line}</button>}
      {event.commands.length > 0 && <Select label="Command to send" options={[noCommand, ...event.commands.map(({ name }) => name)]} value={commandName} onChange={setCommandName} />}
      {channels.length > 1 && <Select label="Channel" options={channels} value={channels[channel] ?? ""} onChange={setChannelName} />}
      <Select label="Length" options={lengths} value={length} onChange={setLength} />
      <IconButton icon="close" label="Close the waveform" onClick={() => (probed.value = undefined)} />
    </>
  );
  return (
    <Panel title={`Wire: ${node.name || node.label}`} class="probe" tools={tools}>
      {error ? <Empty title="There is no waveform">{error}</Empty> : answer && <Waveforms take={answer} />}
    </Panel>
  );
}
