// The messages of docs/browser-protocol.md, and the values that the modules share. Only the type checker reads this.

/** An integer of any size, in decimal. */
type Big = string;
type WireRect = [x: Big, y: Big, width: Big, height: Big];
/** As in "#rrggbb". */
type Colour = string;

interface Pixel { x: number; y: number }
interface Cell { x: bigint; y: bigint }
/** A place on the board, in units of 2^-20 cells. */
interface Spot { x: bigint; y: bigint }
interface Rect { x: bigint; y: bigint; width: bigint; height: bigint }

interface Theme {
  name: string; dark: boolean; background: Colour; outside: Colour; accent: Colour; trail: Colour; ramp: Colour[];
}

interface Limits {
  view_side: number; view_pixels: number; min_zoom: number; max_zoom: number; stroke_points: number;
  stroke_cells: number; upload_bytes: number; download_bytes: number; soup_side: number; digits: number;
}

interface Hello {
  type: "hello"; mode: "board" | "job" | "search"; can_edit: boolean; themes: Theme[]; speeds: string[];
  patterns: {name: string; title: string; description: string}[]; rules: string[]; limits: Limits;
}

interface Board {
  id: number; name: string; notes: string[]; rule: string; states: number; state_names: string[];
  tiling: "square" | "hexagonal" | "triangular"; grid: string; grid_rect: WireRect; backend: string;
}

interface RuleColours { palette: Colour[]; states: Colour[] }
interface Status { generation: Big; population: Big; bounds: WireRect | null; first: Big; last: Big; rate: number }

interface Playback {
  running: boolean; speed?: number; step?: Big; busy?: string | null; can_undo?: boolean; can_redo?: boolean;
}

interface Rank { rank: number; host: string; rect: WireRect | null; population: Big; rate: number }
interface CensusRow { code: string; name: string; count: Big; soup: string; rle: string }

interface Search {
  rule: string; symmetry: string; root: string; soups: Big; target: Big | null; seconds: number; rate: number;
  objects: Big; kinds: number; unsettled: Big; running: boolean; common: CensusRow[]; rare: CensusRow[];
  longest: {soup: string; lifespan: number | Big}[];
}

interface Notice { kind: "info" | "warning" | "error"; text: string }

interface Frame {
  view: number; x: Big; y: Big; level: number; width: number; height: number; shift: [number, number] | null;
  camera?: {x: Big; y: Big; zoom: number};
}

/** The fields of an update that last until they are replaced. */
interface Latest {
  board?: Board; colours?: Record<string, RuleColours>; status?: Status; playback?: Playback; clients?: number;
  ranks?: Rank[]; search?: Search; frame?: Frame;
}

interface Update extends Latest {
  type: "update"; seq: number; graph?: {at: number; remove: number; add: [Big, Big][]};
  notices?: Notice[]; done?: number;
}

interface FileHeader { type: "file"; name: string; format: string }

type PatternSource = {text: string} | {pattern: string};

type Command =
  | {type: "ack"; seq: number}
  | {
      type: "view"; serial: number; x: Big; y: Big; zoom: number; width: number; height: number;
      mode: "fixed" | "fit" | "follow"; rect?: WireRect; inset?: number[];
    }
  | {type: "run" | "pause" | "reset" | "undo" | "redo" | "clear"}
  | {type: "speed"; notch: number}
  | {type: "step"; by: Big}
  | {type: "go_to"; generation: Big; scrub?: boolean}
  | {type: "stroke"; points: Big[][]; begin: boolean; erase: boolean; state: number}
  | ({type: "paste"; x: Big; y: Big} & PatternSource)
  | ({type: "open"; name?: string} & PatternSource)
  | {type: "upload"; name: string}
  | {type: "rule"; rule: string}
  | {type: "soup"; width: number; height: number; density: number; seed?: Big}
  | {type: "download"; format: "rle" | "mc"};

/** Newer than TypeScript 4.8's library. */
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "deflate");
}
