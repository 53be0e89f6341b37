import { computed } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Player } from "../hear/player";
import { idsOf, start } from "../hear/voices";
import type { EventInfo, Piece } from "../protocol";
import { Scopes } from "../see/scopes";
import { events, music, useWatch } from "../state/live";
import { set } from "../state/messages";
import { choose, chosen } from "../state/place";
import { Empty, Group } from "../ui/parts";
import { Browser } from "../write/browser";
import { MoodSpace } from "./mood";
import { Clock, Sections, Tracks, Waiting } from "./score";

const roomForScopes = 900;

/** The chosen event if it is a piece, else the one that leads the music, else the first. */
const shownEvent = computed(() => {
  const leader = music.value?.pieces.find(({ leads }) => leads);
  const pieces = events.value.filter(({ piece }) => piece);
  return pieces.find((event) => event === chosen.value) ?? pieces.find(({ name }) => name === leader?.event) ?? pieces.find(({ library }) => !library);
});

function keyOf({ session, id, event }: Piece): string {
  return `${session} ${id} ${event}`;
}

function Score({ event }: { event?: EventInfo }): VNode {
  const [picked, setPicked] = useState("");
  const pieces = music.value?.pieces ?? [];
  const ofEvent = pieces.filter((piece) => piece.event === event?.name);
  const piece = ofEvent.find((other) => keyOf(other) === picked) ?? ofEvent.at(-1);
  const pick = (other: Piece): void => {
    setPicked(keyOf(other));
    events.value.filter(({ name }) => name === other.event).forEach(choose);
  };
  const ours = !piece || idsOf(piece.event).includes(piece.id);
  const moods = event?.tracks?.flatMap((track, index) => (track.stems?.length ? <MoodSpace key={track.name} track={track} now={piece?.tracks[index]} /> : [])) ?? [];
  return (
    <div class="stage">
      <header class="toolbar pieces">
        <h3>Playing</h3>
        {pieces.map((other) => (
          <button type="button" key={keyOf(other)} aria-pressed={other === piece} onClick={() => pick(other)}>
            {other.event} <span class="hint">{other.client}{other.paused && ", paused"}</span>
          </button>
        ))}
        {!ours && <span class="hint">Its client drives it. The controls on the right play a copy.</span>}
        {pieces.length === 0 && <span class="hint">Nothing yet. Press Play, or start a piece from the game.</span>}
      </header>
      {event ? (
        <div class="score scroll">
          <Clock piece={piece} />
          <Sections {...{ event, piece }} onJump={ours ? (section) => (piece ? set(piece.id, { section }) : start(event, { section })) : undefined} />
          {moods.length > 0 && <Group title="Moods" tools={<span class="hint">The ring is the mood, and the nearest stem plays.</span>}><div class="moods">{moods}</div></Group>}
          <Tracks {...{ event, piece }} />
          <Waiting piece={piece} />
        </div>
      ) : (
        <Empty title="This project has no music yet">An event with a tempo, a track or a section is a piece. Pick one of the library's on the left to see how it looks.</Empty>
      )}
      {innerHeight >= roomForScopes && <Scopes />}
    </div>
  );
}

export function MusicView(): VNode {
  useWatch({ music: true });
  const event = shownEvent.value;
  useEffect(() => event && event !== chosen.value ? choose(event) : undefined, [event?.name]);
  return (
    <>
      <Browser />
      <Score event={event} />
      {event && <Player key={event.name} event={event} />}
    </>
  );
}
