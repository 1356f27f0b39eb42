// Puts the page together, and draws it. docs/browser-protocol.md describes what the server says.

import {makeActions} from "./actions.js";
import {keepCensus} from "./census.js";
import {Connection} from "./connection.js";
import {Controls} from "./controls.js";
import {Dialogs} from "./dialogs.js";
import {element, oncePerFrame} from "./dom.js";
import {Editor} from "./editor.js";
import {acceptPatterns, saveFile} from "./files.js";
import {Gestures} from "./gestures.js";
import {Graph} from "./graph.js";
import {Looks} from "./looks.js";
import {notify, showConnection} from "./notices.js";
import {Painter} from "./painter.js";
import {Ranks} from "./ranks.js";
import {keepReadouts, showPlace} from "./readouts.js";
import {StatePalette} from "./state_palette.js";
import {Store} from "./store.js";
import {Transport} from "./transport.js";
import {Viewport} from "./viewport.js";

const redraw = oncePerFrame(draw);
const store = new Store();
const connection = new Connection(store, {
  changed: (state, reason) => showConnection(state, reason, store),
  file: (header, payload) => {
    saveFile(header, payload);
    editor.edited = false;
  },
  updated: redraw,
  unsent: (text) => notify("error", text),
});

store.on("hello", ({mode, can_edit: canEdit}) => {
  const isFirst = !document.body.dataset.mode;
  document.body.dataset.mode = mode;
  document.body.classList.toggle("can-edit", canEdit);
  if (isFirst) element(mode === "search" ? "search" : "board").focus();
});
store.on("notices", (notices) => notices.forEach(({kind, text}) => notify(kind, text)));
keepReadouts(store);
keepCensus(store);

const looks = new Looks(store, redraw);
const viewport = new Viewport(store, connection, redraw);
const painter = new Painter(store, viewport, looks);
const editor = new Editor(store, connection, viewport, redraw);
const statePalette = new StatePalette(store, editor);
const gestures = new Gestures(viewport, editor, redraw);
const transport = new Transport(store, connection);
const graph = new Graph(store, redraw);
const ranks = new Ranks(store, viewport);
const dialogs = new Dialogs(store, connection, editor);
const actions = makeActions({store, connection, viewport, gestures, looks, editor, transport, dialogs});
const controls = new Controls(store, actions, redraw);
acceptPatterns(store, dialogs, editor);
connection.open();

/** @param {number} now */
function draw(now) {
  // The server paints the next frame while this one is drawn.
  connection.acknowledge();
  if (!store.latest.board) return;
  const {theme} = looks;
  statePalette.show(theme);
  viewport.tick(now);
  painter.draw();
  ranks.draw(painter, theme);
  editor.draw(painter, theme, gestures.pointer);
  graph.draw(theme);
  showPlace(viewport.camera, gestures.pointer);
  controls.show();
}
