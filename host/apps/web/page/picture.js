// The samples in colour, one pixel to a sample, with the viewer's trails and its glow around what stands alone.

import {contextOf, make} from "./dom.js";
import {emptyRaster, paddedBytes, shifted} from "./samples.js";

// Where there are trails, a byte remembers each cell's past from frame to frame:
//
//   0 ............ TRAIL   BORN ............ 255
//   long dead  just died   just born  long alive
const TRAIL = 191;
const BORN = 204;
/** A trail lasts this many frames, or this many generations if they pass first. */
const TRAIL_FRAMES = 28;
const TRAIL_GENERATIONS = 512;

/** From this level, a sample with few neighbours is lit up, so that a lone glider stays in sight. */
const GLOW_LEVEL = 3;
const GLOW_TONE = 180;
const HALO_TONE = 8;

/** @param {Colour} colour */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/**
 * Colours as the pixels of an ImageData.
 * @param {number[][]} colours
 */
const packed = (colours) => new Uint32Array(Uint8Array.from(colours.flatMap((rgb) => [...rgb, 255])).buffer);

/** @param {Uint8Array | Uint8ClampedArray} bytes */
const wordsOf = (bytes) => new Uint32Array(bytes.buffer);

/**
 * The colour of each value of a cell's memory.
 * @param {Theme} theme
 * @param {Colour[]} palette
 */
function memoryColours(theme, palette) {
  // A rule file may colour even two states.
  const themed = palette[255] === theme.ramp[theme.ramp.length - 1];
  const ground = channels(palette[0]);
  const trail = channels(themed ? theme.trail : palette[255]);
  return packed(palette.map((_, memory) => {
    if (memory >= BORN) return channels(palette[themed ? Math.round(255 - 1.5 * (memory - BORN)) : 255]);
    const share = (themed ? 0.6 : 0.24) * Math.min(1, memory / TRAIL) ** 2;
    return ground.map((channel, at) => Math.round(channel + (trail[at] - channel) * share));
  }));
}

/**
 * A cell's next memory: at `memory` if it is dead now, and at `256 + memory` if it is alive.
 * @param {number} fade The share of a trail that this frame takes away. It is 0 if time stood still.
 */
function memorySteps(fade) {
  const steps = new Uint8Array(512);
  for (let memory = 0; memory < 256; ++memory) {
    const wasAlive = memory >= BORN;
    steps[memory] = wasAlive && fade === 0 ? 0 : Math.max(0, Math.min(memory, TRAIL) - Math.ceil(fade * TRAIL));
    if (wasAlive) steps[256 + memory] = Math.min(255, memory + Math.ceil(fade * 255));
    else steps[256 + memory] = fade === 0 ? 255 : BORN;
  }
  return steps;
}

/**
 * Copies the samples into `tones`, with the glow added.
 * @param {import("./samples.js").Raster} samples
 * @param {Uint8Array} tones
 */
function addGlow({bytes, width, height}, tones) {
  tones.set(bytes);
  const words = wordsOf(bytes);
  const end = Math.floor((width * (height - 1)) / 4);
  for (let word = Math.ceil(width / 4); word < end; ++word) {
    if (words[word] === 0) continue;
    for (let at = 4 * word; at < 4 * word + 4; ++at) {
      if (bytes[at] === 0) continue;
      const beside = Math.sign(bytes[at - 1]) + Math.sign(bytes[at + 1]);
      if (beside === 2 || beside + Math.sign(bytes[at - width]) + Math.sign(bytes[at + width]) > 1) continue;
      tones[at] = Math.max(bytes[at], GLOW_TONE);
      tones[at - width] ||= HALO_TONE;
      tones[at + width] ||= HALO_TONE;
      if (at % width > 0) tones[at - 1] ||= HALO_TONE;
      if ((at + 1) % width > 0) tones[at + 1] ||= HALO_TONE;
    }
  }
}

/**
 * @typedef {object} Source What a picture is made from, apart from the samples.
 * @property {Frame} frame
 * @property {Board} board
 * @property {bigint} generation
 * @property {boolean} running
 * @property {Theme} theme
 * @property {Colour[]} palette
 * @property {boolean} trails
 */

/** @param {Source} source */
const hasTrails = ({trails, frame, board}) => trails && frame.level === 0 && board.states === 2;

export class Picture {
  canvas = make("canvas");
  /** The colour of each sample, row by row. */
  pixels = new Uint32Array(0);
  /** The value in `pixels` of empty space. */
  background = 0;

  #context = contextOf(this.canvas);
  #image = new ImageData(1, 1);
  #colours = new Uint32Array(0);
  /** What each pixel shows, as an index into `#colours`: a tone, or a memory. */
  #shown = emptyRaster(0, 0);
  #glowing = new Uint8Array(0);
  /** @type {Source?} */
  #last = null;

  /**
   * Does nothing unless the source has changed, and then colours only the samples that have.
   * @param {Source} source
   * @param {import("./samples.js").Raster} samples
   */
  update(source, samples) {
    const last = this.#last;
    const {frame, palette, theme} = source;
    const trails = hasTrails(source);
    const sameColours = last !== null && last.palette === palette && hasTrails(last) === trails;
    if (sameColours && last.frame === frame && (!trails || last.generation === source.generation)) return;
    this.#last = source;
    if (!sameColours) this.#colours = trails ? memoryColours(theme, palette) : packed(palette.map(channels));
    this.background = this.#colours[0];

    const fade = last && trails && hasTrails(last) ? fadeBetween(last, source) : null;
    const {width, height} = samples;
    const before = this.#shown;
    const sameSize = before.width === width && before.height === height;
    if (last && fade !== null) {
      const [dx, dy] = [BigInt(frame.x) - BigInt(last.frame.x), BigInt(frame.y) - BigInt(last.frame.y)].map(Number);
      this.#shown = shifted(before, dx, dy, width, height);
    } else if (trails || !sameColours || !sameSize) {
      this.#shown = emptyRaster(width, height);
    }
    if (!sameSize) this.#resize(width, height);
    const afresh = this.#shown !== before || !sameColours;
    if (afresh) this.pixels.fill(this.background);

    const [first, end] = trails
      ? this.#colourMemories(samples.bytes, memorySteps(fade ?? 0))
      : this.#colourTones(this.#tonesOf(source, samples));
    const top = afresh ? 0 : Math.floor(first / width);
    const bottom = afresh ? height : Math.ceil(end / width);
    if (top < bottom) this.#context.putImageData(this.#image, 0, 0, 0, top, width, bottom - top);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #resize(width, height) {
    Object.assign(this.canvas, {width, height});
    this.#glowing = paddedBytes(width * height);
    this.pixels = new Uint32Array(this.#glowing.length);
    this.#image = new ImageData(new Uint8ClampedArray(this.pixels.buffer, 0, 4 * width * height), width, height);
  }

  /**
   * @param {Source} source
   * @param {import("./samples.js").Raster} samples
   */
  #tonesOf({frame, board}, samples) {
    if (frame.level < GLOW_LEVEL || board.states > 2) return samples.bytes;
    addGlow(samples, this.#glowing);
    return this.#glowing;
  }

  /**
   * This and the next give the span of the pixels that they have set.
   * @param {Uint8Array} tones
   */
  #colourTones(tones) {
    const {pixels} = this;
    const colours = this.#colours;
    const wanted = wordsOf(tones);
    const shown = wordsOf(this.#shown.bytes);
    let first = -1;
    let last = -1;
    for (let word = 0; word < wanted.length; ++word) {
      if (wanted[word] === shown[word]) continue;
      shown[word] = wanted[word];
      if (first < 0) first = word;
      last = word;
      for (let at = 4 * word; at < 4 * word + 4; ++at) pixels[at] = colours[tones[at]];
    }
    return [4 * Math.max(first, 0), 4 * last + 4];
  }

  /**
   * @param {Uint8Array} cells
   * @param {Uint8Array} steps
   */
  #colourMemories(cells, steps) {
    const {pixels} = this;
    const colours = this.#colours;
    const memories = this.#shown.bytes;
    const cellWords = wordsOf(cells);
    const memoryWords = wordsOf(memories);
    let first = -1;
    let last = -1;
    for (let word = 0; word < cellWords.length; ++word) {
      if ((cellWords[word] | memoryWords[word]) === 0) continue;
      if (first < 0) first = word;
      last = word;
      for (let at = 4 * word; at < 4 * word + 4; ++at) {
        // Adding 255 carries into the ninth bit unless the cell is 0. A branch here would be guessed wrong in a soup.
        const memory = steps[((cells[at] + 255) & 256) | memories[at]];
        memories[at] = memory;
        pixels[at] = colours[memory];
      }
    }
    return [4 * Math.max(first, 0), 4 * last + 4];
  }
}

/**
 * The share of a trail that goes between two pictures, or null if the later does not carry on from the earlier.
 * @param {Source} earlier
 * @param {Source} later
 */
function fadeBetween(earlier, later) {
  const passed = Number(later.generation - earlier.generation);
  const jumped = passed < 0 || passed >= (earlier.running || later.running ? TRAIL_GENERATIONS : 2);
  if (jumped || earlier.board.id !== later.board.id || earlier.board.rule !== later.board.rule) return null;
  return passed === 0 ? 0 : Math.max(1 / TRAIL_FRAMES, passed / TRAIL_GENERATIONS);
}
