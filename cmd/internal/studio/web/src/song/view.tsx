import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { idsOf } from "../hear/voices";
import { useWatch } from "../state/live";
import { Icon, IconButton } from "../ui/icon";
import { clockText, short } from "../ui/numbers";
import { Empty } from "../ui/parts";
import { BandList } from "./bands";
import { cursor, load, look, playhead, song, togglePlay, work } from "./song";
import { Timeline, zoom } from "./timeline";

function Chooser({ primary }: { primary?: boolean }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget: chooser }: { currentTarget: HTMLInputElement }): void => {
    if (chooser.files?.[0]) load(chooser.files[0]);
    chooser.value = "";
  };
  return (
    <>
      <input type="file" hidden aria-label="Song file" ref={input} onChange={onChange} />
      <button type="button" class={primary ? "primary" : ""} onClick={() => input.current?.click()}>Choose a song…</button>
    </>
  );
}

function Time({ whole }: { whole: number }): VNode {
  return <span class="figure">{clockText(playhead.value ?? cursor.value, 1)} / {clockText(whole)}</span>;
}

export function SongView(): VNode {
  useWatch({ music: true });
  if (!song.value) {
    return (
      <div class="stage dropzone" role="status">
        <Empty title={work.value || "Drop a song here"}>
          <p>See its beats, bars, segments and onsets as a game would get them, and tune the bands on its spectrogram. The file is not saved anywhere.</p>
          <Chooser primary />
        </Empty>
      </div>
    );
  }
  const { file, id, analysis } = song.value;
  const playing = idsOf("song").length > 0;
  return (
    <>
      <div class="stage song">
        <header class="toolbar">
          <h2>{file.name}</h2>
          <Time whole={analysis.seconds} />
          <span class="hint grow" role="status">{work.value}</span>
          <IconButton icon="minus" label="Zoom out" onClick={() => zoom(2)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoom(0.5)} />
          <IconButton icon="fit" label="Show the whole song" onClick={() => look(0, Infinity)} />
          <Chooser />
        </header>
        <Timeline {...{ id, analysis }} />
      </div>
      <aside class="inspector" aria-label="Analysis">
        <div class="lead">
          <dl class="tiles">
            <div><dt>Tempo</dt><dd>{analysis.pulse ? short(analysis.bpm, 4) : "no pulse"}</dd></div>
            <div><dt>Beats a bar</dt><dd>{analysis.meter || "–"}</dd></div>
            <div><dt>Key</dt><dd>{analysis.key || "–"}</dd></div>
            <div><dt>LUFS</dt><dd>{analysis.loudness.toFixed(1)}</dd></div>
          </dl>
          <div class="transport">
            <button type="button" class={`primary ${playing ? "playing" : ""}`} title="From the bar of the cursor (Space)" onClick={togglePlay}>
              <Icon name={playing ? "stop" : "play"} />
              {playing ? "Stop" : "Play"}
            </button>
          </div>
        </div>
        <div class="scroll"><BandList analysis={analysis} /></div>
      </aside>
    </>
  );
}
