// What the user can do. This one table makes the keys, the buttons' labels and the help. The keys are the viewer's,
// but for those that a browser keeps for itself: Tab, Ctrl+R and Ctrl+N.

import {showDialog} from "./dialogs.js";
import {input} from "./dom.js";
import {dismissNotices, notify} from "./notices.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} keys With spaces between them. The first is the one that is shown.
 * @property {"edit" | "board" | "camera"} [needs] The right to edit, a board to download, or any board to look at.
 * @property {() => unknown} run
 * @property {boolean} [repeats] Whether a key that is held down does it again.
 * @property {() => boolean} [isOn]
 * @property {() => boolean} [isPossible]
 */

/**
 * The actions by group and then by name.
 * @param {object} parts
 * @param {import("./store.js").Store} parts.store
 * @param {import("./connection.js").Connection} parts.connection
 * @param {import("./viewport.js").Viewport} parts.viewport
 * @param {import("./gestures.js").Gestures} parts.gestures
 * @param {import("./looks.js").Looks} parts.looks
 * @param {import("./editor.js").Editor} parts.editor
 * @param {import("./transport.js").Transport} parts.transport
 * @param {import("./dialogs.js").Dialogs} parts.dialogs
 * @returns {Record<string, Record<string, Action>>}
 */
export function makeActions({store, connection, viewport, gestures, looks, editor, transport, dialogs}) {
  /** @type {(needs: Action["needs"]) => (label: string, keys: string, run: () => unknown, more?: object) => Action} */
  const needing = (needs) => (label, keys, run, more) => ({label, keys, needs, run, ...more});
  const [edit, board, camera, always] = [needing("edit"), needing("board"), needing("camera"), needing(undefined)];
  const repeats = true;

  const pointed = () => gestures.pointer ?? viewport.focus;
  /** @type {(label: string, keys: string, right: number, down: number) => Action} */
  const pan = (label, keys, right, down) => camera(label, keys, () => {
    const reach = Math.min(viewport.camera.width, viewport.camera.height) / 8;
    viewport.glide(Math.round(-right * reach), Math.round(-down * reach));
  }, {repeats});
  /** @type {(label: string, keys: string, name: import("./editor.js").Tool) => Action} */
  const tool = (label, keys, name) => edit(label, keys, () => editor.choose(name), {isOn: () => editor.tool === name});
  /** @type {(label: string, keys: string, name: "trails" | "gridLines") => Action} */
  const look = (label, keys, name) => camera(label, keys, () => looks.toggle(name), {isOn: () => looks[name]});
  /** @param {"rle" | "mc"} format */
  const download = (format) => () => connection.request({type: "download", format});
  const stepSize = () => BigInt(transport.playback.step);

  const escape = () => {
    if (editor.cancelPaste()) return;
    if (store.hello.can_edit && transport.playback.busy) transport.pause();
    else if (!dismissNotices()) document.body.classList.remove("bare");
  };
  const togglePanels = () => document.body.classList.toggle("bare") && notify("info", "Press H to show the panels");
  const nextTheme = () => {
    looks.nextTheme();
    dismissNotices();
    notify("info", `The ${looks.theme.name} theme`);
  };
  const openPaste = () => {
    const source = editor.cancelPaste();
    if (source) dialogs.replaceBoard({type: "open", ...source});
  };

  return {
    Time: {
      runOrPause: edit("Run or pause", "Enter", () => transport.runOrPause()),
      nextGeneration: edit("Next generation", "Space", () => transport.step(1n), {repeats}),
      generationBack: edit("Back one generation", "B", () => transport.step(-1n), {repeats}),
      nextStep: edit("Next step", "PageDown", () => transport.step(stepSize()), {repeats}),
      stepBack: edit("Back one step", "PageUp", () => transport.step(-stepSize()), {repeats}),
      faster: edit("Faster", "+ =", () => transport.changeSpeed(1),
                   {repeats, isPossible: () => transport.playback.speed < store.hello.speeds.length - 1}),
      slower: edit("Slower", "- _", () => transport.changeSpeed(-1),
                   {repeats, isPossible: () => transport.playback.speed > 0}),
      reset: edit("Reset to the start", "Home", () => connection.request({type: "reset"})),
      goTo: edit("Go to generation", "G Ctrl+G", () => showDialog("go")),
    },
    View: {
      zoomIn: camera("Zoom in", "]", () => viewport.zoomBy(1, pointed()), {repeats}),
      zoomOut: camera("Zoom out", "[", () => viewport.zoomBy(-1, pointed()), {repeats}),
      panLeft: pan("Pan left", "Left", -1, 0),
      panRight: pan("Pan right", "Right", 1, 0),
      panUp: pan("Pan up", "Up", 0, -1),
      panDown: pan("Pan down", "Down", 0, 1),
      fit: camera("Fit the pattern", "F", () => viewport.fit()),
      follow: camera("Keep fitting", "T", () => viewport.toggleFollowing(), {isOn: () => viewport.following}),
      nextTheme: always("Next theme", "C", nextTheme),
      trails: look("Trails", "W", "trails"),
      gridLines: look("Grid lines", "L", "gridLines"),
      panels: camera("Hide the panels", "H", togglePanels),
    },
    Edit: {
      moveTool: tool("Move", "M", "move"),
      drawTool: tool("Draw", "D F2", "draw"),
      eraseTool: tool("Erase", "E", "erase"),
      nextState: edit("Draw the next state", ".", () => editor.choosePen(editor.pen + 1), {repeats}),
      previousState: edit("Draw the state before", ",", () => editor.choosePen(editor.pen - 1), {repeats}),
      paste: edit("Paste", "Ctrl+V", () => showDialog("paste")),
      place: edit("Place the paste", "Enter", () => editor.place(pointed()), {isPossible: () => editor.placing}),
      openPaste: edit("Open as a new board", "", openPaste),
      undo: edit("Undo", "Ctrl+Z", () => connection.request({type: "undo"}),
                 {repeats, isPossible: () => Boolean(transport.playback.can_undo)}),
      redo: edit("Redo", "Ctrl+Y Ctrl+Shift+Z", () => connection.request({type: "redo"}),
                 {repeats, isPossible: () => Boolean(transport.playback.can_redo)}),
    },
    Board: {
      menu: camera("Menu", "", () => showDialog("menu")),
      newBoard: edit("New board or soup", "N", () => showDialog("new")),
      patterns: edit("Built-in patterns", "P", () => showDialog("patterns")),
      upload: edit("Upload a file", "Ctrl+O", () => input("upload").click()),
      downloadRle: board("Download RLE", "Ctrl+S", download("rle")),
      downloadMacrocell: board("Download Macrocell", "Ctrl+Shift+S", download("mc")),
      changeRule: edit("Change the rule", "R", () => dialogs.showRule()),
      about: camera("About this pattern", "I", () => dialogs.showAbout()),
      link: camera("Link to this view", "", () => dialogs.showLink(viewport.link)),
      help: camera("Keys and mouse", "? F1", () => showDialog("help")),
      escape: camera("Cancel", "Esc", escape),
    },
  };
}
