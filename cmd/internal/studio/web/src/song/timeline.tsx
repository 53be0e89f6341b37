import { useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import type { Song } from "../protocol";
import { drawFrequencies, drawWave, floats, peakOf, type Range, spectrogramImage } from "../see/pictures";
import { call } from "../state/link";
import { useAnswer } from "../state/live";
import { Canvas, seriesColour } from "../ui/canvas";
import { arrow, placeIn } from "../ui/drag";
import { clamp } from "../ui/numbers";
import { BandEdges } from "./bands";
import { drawBeats, drawOnsets, drawRuler, drawSegments, type Lane, xOf } from "./lanes";
import { cursor, look, play, playhead, stretch } from "./song";

interface Picture {
  from: number;
  to: number;
  min: Float32Array;
  max: Float32Array;
  image: ImageBitmap;
  range: Range;
}

async function fetchPicture(song: string, from: number, to: number): Promise<Picture> {
  const { wave, spectrogram } = await call("picture", { song, from, to, columns: Math.min(innerWidth, 4096) });
  return { from, to, min: floats(wave.min), max: floats(wave.max), image: await createImageBitmap(spectrogramImage(spectrogram)), range: spectrogram };
}

function Row({ title, kind, draw, children }: { title: string; kind: string; draw: (lane: Lane) => void; children?: ComponentChildren }): VNode {
  return (
    <div class={`lane ${kind}`}>
      <span class="hint" title={title}>{title}</span>
      <div>
        <Canvas label={title} draw={(pen, width, height) => draw({ pen, width, height, ...stretch.value })} />
        {children}
      </div>
    </div>
  );
}

function Playhead(): VNode | null {
  const { from, to } = stretch.value;
  const share = ((playhead.value ?? cursor.value) - from) / (to - from);
  return share >= 0 && share <= 1 ? <i class="playhead" style={{ "--level": share }} /> : null;
}

function seek(time: number): void {
  cursor.value = time;
  if (playhead.value !== undefined) play();
}

export function zoom(factor: number, share = 0.5): void {
  const { from, to } = stretch.value;
  look(from + (to - from) * share * (1 - factor), (to - from) * factor);
}

export function Timeline({ id, analysis }: { id: string; analysis: Song }): VNode {
  const { from, to } = stretch.value;
  const length = to - from;
  // Until the picture of a new stretch comes, the last one is drawn in its place in time.
  const { answer: picture } = useAnswer(() => fetchPicture(id, from, to), [id, from, to], 60);

  useSignalEffect(() => {
    const [time, shown] = [playhead.value, stretch.peek()];
    if (time !== undefined && time > shown.to && time < shown.to + 0.5) look(time, shown.to - shown.from);
  });

  const drawSound = (lane: Lane): void => {
    if (picture) {
      const reach = Math.max(peakOf(picture.min), peakOf(picture.max), 0.05);
      const left = xOf(lane, picture.from);
      lane.pen.save();
      lane.pen.translate(left, 0);
      lane.pen.scale((xOf(lane, picture.to) - left) / lane.width, 1);
      drawWave(lane.pen, "#3f9f95", picture.max, lane.width, (sample) => 18 + ((lane.height - 20) / 2) * (1 - sample / reach), picture.min);
      lane.pen.restore();
    }
    if (analysis.pulse) drawBeats(lane, analysis);
  };
  const drawSpectrum = (lane: Lane): void => {
    if (!picture) return;
    lane.pen.drawImage(picture.image, xOf(lane, picture.from), 0, xOf(lane, picture.to) - xOf(lane, picture.from), lane.height);
    drawFrequencies(lane.pen, picture.range, lane.width, lane.height);
  };

  const onClick = (event: MouseEvent): void => {
    if (event.target instanceof HTMLCanvasElement) seek(from + placeIn(event.target, event).x * length);
  };
  const onWheel = (event: WheelEvent): void => {
    if (!(event.target instanceof Element)) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) zoom(1.002 ** event.deltaY, placeIn(event.target, event).x);
    else look(from + ((event.deltaX + event.deltaY) / 1000) * length, length);
  };
  const onKeyDown = (key: KeyboardEvent): void => {
    const direction = key.target === key.currentTarget && arrow(key);
    if (!direction) return;
    if (direction.y) return zoom(2 ** direction.y);
    seek(clamp((playhead.value ?? cursor.value) + (direction.x * length) / 10, 0, analysis.seconds));
    if (cursor.value < from || cursor.value > to) look(cursor.value - length / 2, length);
  };
  return (
    <>
      <div class="timeline" role="application" tabIndex={0} aria-label="Timeline. Left and right move the cursor, and up and down zoom." {...{ onClick, onWheel, onKeyDown }}>
        <Row title="Time" kind="thin" draw={drawRuler} />
        <Row title="Segments" kind="thin" draw={(lane) => drawSegments(lane, analysis)} />
        <Row title="Bars and beats" kind="wave" draw={drawSound} />
        <Row title="Spectrum" kind="spectrum" draw={drawSpectrum}>{picture && <BandEdges range={picture.range} />}</Row>
        {analysis.bands.map((band, index) => <Row title={`${band.name} onsets`} kind="onsets" draw={(lane) => drawOnsets(lane, seriesColour(index), band.onsets, band.strengths)} />).reverse()}
        <Playhead />
      </div>
      <input
        type="range"
        class="scrollbar"
        aria-label="Scroll through the song"
        max={analysis.seconds - length}
        step="any"
        value={from}
        disabled={length >= analysis.seconds}
        style={{ "--level": length / analysis.seconds }}
        onInput={(event) => look(event.currentTarget.valueAsNumber, length)}
      />
    </>
  );
}
