// The contract between the Studio's server and its page.
//
//   GET  /?token=T         the page. Its other files are served beside it, with no token.
//   GET  /socket?token=T   a WebSocket of JSON texts: Requests in, Answers and News out.
//   POST /song?token=T     the body is a sound file. The answer is `{ song: ID }`, or a status of 400 or more with the cause as text.
//
// Each socket has an engine session of its own, whose instances fade when it closes.
// The page may load nothing from elsewhere and run no inline script. Inline styles are allowed.

export interface Request<M extends Method = Method> { id: number; method: M; params: Calls[M]["params"] }
/** Slow calls may be answered out of order. The rest are carried out in the order they were sent. */
export type Answer<M extends Method = Method> = { id: number; result: Calls[M]["result"] } | { id: number; error: string };
/** A page that reads slowly gets only the latest of each kind, apart from `log` and `notifications`. */
export type News = { [K in keyof Topics]: { news: K; data: Topics[K] } }[keyof Topics];
export type Method = keyof Calls;
type Call<Params, Result> = { params: Params; result: Result };
type Nothing = Record<string, never>;

export interface Calls {
  /** The file as it is on disk. */
  read: Call<{ path: Path }, Text>;
  /**
   * Unsaved text: it is checked, and heard if the project has no errors. `text: null` goes back to the disk.
   * Send one on every change: drafts that pile up are skipped, and each is answered once it or a later one
   * is dealt with. Drafts are dropped when their socket closes, so send them again on reconnecting.
   */
  draft: Call<{ path: Path; text: string | null }, { problems: Problem[]; heard: boolean }>;
  /** `base` is the version that the text was edited from, or "" for a file that is new or has been deleted. If the disk has another, nothing is written. */
  save: Call<{ path: Path; text: string; base: string }, { saved: true; version: string } | { saved: false; theirs: Text }>;
  /** The text of the library's event `from`, under a name that the project does not have yet. Nothing is written. */
  copyEvent: Call<{ from: string; name: string }, { text: string }>;
  /** With no project: copies the library into a new or empty folder, directly inside `Project.folder`, and goes on there. */
  adopt: Call<{ folder: string }, Nothing>;

  /** These five work on the text given, with the other drafts around it. */
  complete: Call<At, { from: number; to: number; options: Completion[] }>;
  hover: Call<At, { from: number; to: number; signature: string; doc: string; example: string } | null>;
  /** The call around a place. `active` is an index into `arguments`, or -1. */
  signature: Call<At, { signature: string; doc: string; arguments: string[]; active: number } | null>;
  definition: Call<At, Span | null>;
  format: Call<{ path: Path; text: string }, { text: string }>;

  /** Lines such as `start a car rpm=900`, which land on one frame. There is a refusal, or "", for each. */
  send: Call<{ messages: string[] }, { refusals: string[] }>;
  /** Chooses the live news, and replaces the last choice. Ask only for what is on screen. */
  watch: Call<{ mix?: boolean; music?: boolean; debug?: boolean; scope?: string /* a bus */ }, Nothing>;

  /** Of the project that is heard. `event` may be `bus.NAME`. */
  graph: Call<{ event: string }, Graph>;
  /**
   * Renders one node of an event's graph, away from the sound. It starts with `params`, gets `command`
   * (such as `backfire 0.8`) at once, and is stopped after `hold` seconds. `seconds` is at most 10.
   * A bus is fed noise for as long as `hold`.
   */
  probe: Call<{ event: string; node: number; channel?: number; seconds: number; params?: Params; command?: string; hold?: number }, Probe>;
  /** Measured, so it takes a moment. Shares of one core for a voice: alone, and among 32 of its kind. */
  cost: Call<{ event: string }, { alone: number; packed: number; voicesPerCore: number }>;

  /** Replaces the lists. They silence the daemon's output for everyone, until this socket closes. A fader is `set bus.NAME gain=X`. */
  monitor: Call<{ muted: string[]; soloed: string[] }, Nothing>;
  /**
   * The edit that gives a bus's param (or "gain") this value in the patch, in the draft's text if there is one.
   * Nothing is written: apply it in the editor, as an undoable change, and save.
   */
  writeBack: Call<{ bus: string; param: string; value: number }, Span & { insert: string }>;

  /** Analyses a posted song. Call it again with other bands to tune them. Then `start ID song name=studio` plays it. */
  analyze: Call<{ song: string; bands?: Band[] }, Song>;
  /** A stretch of a posted song, `columns` wide (at most 4096). */
  picture: Call<{ song: string; from: number; to: number; columns: number }, { wave: Wave; spectrogram: Spectrogram }>;
}

export interface Topics {
  /** On connecting, and after every change to a file or to what is heard. */
  project: Project;
  /** The page's own session's. */
  notifications: Notification[];
  /** Always, twice a second. */
  status: Status;
  /** About 20 times a second. */
  mix: Mix;
  music: { pieces: Piece[] };
  scope: Scope;
  /** With `debug`: four times a second, and less often past 1,000 instances. */
  debug: Debug;
  /** With `debug`: what came since the last, and at first the refusals from before. `skipped` counts messages that came too fast to list. */
  log: { entries: LogEntry[]; skipped: number };
}

// Files

/** Within the project, with slashes. The library's, which are read-only, start with `library:`. */
export type Path = string;
/** Text has "\n" and no BOM. A save gives the file back those that it had. The version is "" if there is no file. */
export interface Text { path: Path; text: string; version: string }
/** Offsets count UTF-16 units, as JavaScript does, in the draft if there is one. `line` counts from 1. */
export interface Span { path: Path; from: number; to: number; line: number }
export interface At { path: Path; text: string; offset: number }
/** The path is "" if it is about the whole project. */
export interface Problem extends Span { message: string; hint: string; warning: boolean }
export interface Completion { label: string; kind: string; detail: string; doc: string; insert: string }

export interface Project {
  name: string;
  /** True with no PATH. `folder` is then the one in which `adopt` would make its own. */
  libraryOnly: boolean;
  folder: string;
  /** PATH is a patch, so there can be no other. */
  oneFile: boolean;
  rate: number;
  /** The project's, and then the library's. A version that differs from the one an editor was read at means a change from outside. */
  files: { path: Path; version: string; readOnly: boolean }[];
  /** Of the files with the drafts over them. While one is an error, the rest describes the last project that had none. */
  problems: Problem[];
  /** Goes up whenever another project is heard, which outdates graphs, probes and costs. */
  revision: number;
  /** The project's own in the order they are written, and then the library's. */
  events: EventInfo[];
  globals: ParamInfo[];
  /** Each comes before those it feeds, so master is last. */
  buses: BusInfo[];
  snapshots: SnapshotInfo[];
  /** The listener's axes. A pad's right is `right`, and its top is `forward`. */
  axes: { right: Vector; forward: Vector };
  /** For a highlighter. */
  words: Record<"declarations" | "statements" | "options" | "operators" | "builtins" | "functions" | "suffixes", string[]>;
}

export type Vector = [number, number, number];
export type Value = number | string;
export type Params = Record<string, Value>;

/** Numbers are in the base unit: Hz, seconds, or a linear factor for dB, st and %. */
export interface ParamInfo {
  name: string; doc?: string; unit?: "Hz" | "s" | "dB" | "st" | "%" | "beats" | "bars";
  default: Value; required?: boolean; min?: number; max?: number; choices?: string[];
}
export interface CommandInfo { name: string; doc?: string; args: ParamInfo[] }
export interface EventInfo {
  name: string; doc?: string; library: boolean; oneshot: boolean; bus?: string;
  /** Of its name. Master has none unless it is declared. */
  span: Span | null;
  /** An instrument is an event with a `freq` param. */
  params: ParamInfo[];
  commands: CommandInfo[];
  /** It has no `out`, and only plays others. */
  soundless: boolean;
  distance?: { near: number; far: number };
  piece?: boolean;
  sections?: { name: string; bars: number; beats_per_bar: number; beat_unit: number; transition: boolean; ending: boolean }[];
  tracks?: TrackInfo[];
}
/** A `nearest` track has stems, and the text of each of its mood's expressions. */
export interface TrackInfo { name: string; axes?: string[]; stems?: { label: string; mood: number[] }[] }
/** `bus` is the one that it plays into. */
export interface BusInfo extends EventInfo {
  /** As the patch has it. */
  gain: number;
  sends: string[];
  ducks: { under: string; gain: number; attack: number; hold: number; release: number }[];
}
export interface SnapshotInfo { name: string; doc?: string; fade: number; settings: { bus: string; param: string; value: number }[] }

/** As `burble render --events` writes them. */
export interface Notification {
  type: string; frame: number; id?: string; event?: string; child?: boolean;
  reason?: string; name?: string; message?: string; args?: Value[]; tag?: string; bar?: number; beat?: number;
}

// See

/** A wire is an input that has a `node`, and carries that node's signal. Feedback makes cycles. */
export interface Graph { nodes: GraphNode[] }
export interface GraphNode {
  /** Its index in `nodes`. */
  id: number;
  kind: "unit" | "operator" | "param" | "source" | "output";
  /** Such as `lowpass`, `*`, `rpm`, `gate`, `out` or `send hall`. */
  label: string;
  /** The name that the patch gives the signal, or "". */
  name: string;
  /** Whether it changes with every frame, and not only once a block or less. */
  audio: boolean;
  /** How many signals it gives: 2 for stereo, and more for a longer list. */
  channels: number;
  span: Span | null;
  /** A constant has a `value`, such as `3 kHz`, in place of a `node`. */
  inputs: { name: string; node?: number; value?: string }[];
}

/** Base64 of little-endian 32-bit floats. */
export type Floats = string;
/** The least and greatest sample of each column. */
export interface Wave { min: Floats; max: Floats }
/** Base64 of one byte a cell, column after column, from `low` to `high` Hz in equal ratios. 0 is -100 dB, and 255 is 0 dB. */
export interface Spectrogram { columns: number; rows: number; low: number; high: number; cells: string }
/** Every sample, in the signal's own unit. */
export interface Probe { rate: number; samples: Floats; min: number; max: number }
/** The last 2048 frames of a bus, and the columns since the last news, at 60 a second. */
export interface Scope { bus: string; left: Floats; right: Floats; spectrogram: Spectrogram }

// Mix

/** Levels and gains are linear. */
export interface Mix {
  buses: {
    name: string; peak: [number, number]; rms: [number, number]; paused: boolean;
    /** `params.gain` is the fader. `gain` is what is left of it after snapshots and ducking, and `duck` is the ducking alone. */
    params: Params; gain: number; duck: number;
    /** By a mute, or by another's solo. */
    silenced: boolean;
  }[];
  /** Intensities, from 0 to 1. */
  snapshots: Record<string, number>;
  globals: Params;
  listener: Vector;
}

// Music

/** Bars and beats count from 0. */
export interface Piece {
  session: number; client: string; id: string; event: string; paused: boolean; leads: boolean;
  bar: number; beat: number; fraction: number; tempo: number; beatsPerBar: number; beatUnit: number; key: string;
  section: string; sectionBar: number;
  /** Where a waiting `goto` or a transition leads, or "". */
  next: string;
  /** The messages and handlers' steps that wait for a line of its grid. */
  waiting: { what: string; seconds: number }[];
  /** In the order of the event's. `level` is the peak of what plays into it. `stem` is an index, or -1. */
  tracks: { name: string; level: number; gain: number; mood: number[]; stem: number }[];
  songSeconds: number | null;
}

export interface Band { name: string; low: number; high: number; sensitivity: number }
/** As `burble analyze` prints it, without the curves. */
export interface Song {
  seconds: number; pulse: boolean; bpm: number; meter: number; key: string; loudness: number;
  beats: number[]; downbeats: number[]; onsets: number[];
  segments: { start: number; end: number; label: string; energy: number }[];
  bands: (Band & { onsets: number[]; strengths: number[] })[];
}

// Debug

export interface Status {
  output: string; outputLost: boolean; osc: string; grpc: string; latencyMs: number;
  /** A share of the time there is for a block. */
  load: number;
  instances: number; voices: number; virtual: number;
  underruns: number; late: number; refused: number; dropped: number; stolen: number;
}

export interface Debug {
  /** Session 0 is the shared namespace. */
  clients: { session: number; name: string; instances: number; you: boolean }[];
  /** At most 5,000 of `Status.instances`. */
  instances: Instance[];
  listener: Vector;
  /** For each event and `bus.NAME` at work. `load` is a share of one core. */
  load: { event: string; instances: number; voices: number; load: number }[];
}
export interface Instance {
  /** Stays the same for its life, and is 0 for a start that is waiting. */
  serial: number;
  session: number; id: string; child: boolean; event: string; bus: string; age: number;
  position: Vector; distance: number; audibility: number;
  /** Empty if it sounds. */
  silent: "" | "too far" | "virtual" | "paused" | "bus muted" | "muted" | "waiting";
  /** `gain` and the event's own. */
  params: Params;
}
/** `time` is seconds on the engine's clock, and `refusal` is "" for a message that was accepted. */
export interface LogEntry { time: number; client: string; message: string; refusal: string }
