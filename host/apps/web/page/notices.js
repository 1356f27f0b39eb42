// Messages to the user, and the banner that tells of the connection.

import {element, make, setText} from "./dom.js";

const MOST_SHOWN = 4;
/** Milliseconds. */
const LIFETIMES = {info: 3000, warning: 10000, error: 15000};

/**
 * An error goes into the open dialog, if that has a place for one, since the dialog hides the rest.
 * @param {Notice["kind"]} kind
 * @param {string} text
 */
export function notify(kind, text) {
  const problem = document.querySelector("dialog[open] .problem");
  if (kind === "error" && problem) {
    setText(problem, text);
    return;
  }
  const list = element("notices");
  for (const old of [...list.children]) {
    if (old.textContent === text || list.children.length >= MOST_SHOWN) old.remove();
  }
  const notice = make("p", `card notice ${kind}`, text);
  if (kind === "error") notice.setAttribute("role", "alert");
  notice.addEventListener("click", () => getSelection()?.isCollapsed && notice.remove());
  list.append(notice);
  setTimeout(() => notice.remove(), LIFETIMES[kind]);
}

/** Says whether there were any. */
export function dismissNotices() {
  const list = element("notices");
  const any = list.children.length > 0;
  list.replaceChildren();
  return any;
}

/**
 * @param {import("./connection.js").ConnectionState} state
 * @param {string} reason What the server said when it closed the connection, if anything.
 * @param {import("./store.js").Store} store
 */
export function showConnection(state, reason, store) {
  const {body} = document;
  const before = body.dataset.connection;
  body.dataset.connection = state;
  element("connection").hidden = state === "open";
  if (state === "open") {
    if (before !== "open" && store.latest.clients !== undefined) notify("info", "Connected again");
    return;
  }
  const {playback, search} = store.latest;
  const mode = store.greeted ? store.hello.mode : null;
  const finished = (mode === "job" && playback?.running === false) || search?.running === false;
  element("connection").classList.toggle("waiting", state === "lost" && !finished);
  if (state === "refused") {
    setText("connection", "warplife has been started anew. Open the address that it printed.");
  } else if (finished) {
    setText("connection", `The ${mode} has ended. This is how it finished.`);
  } else if (state === "ended") {
    setText("connection", "warplife has ended. This is the last that it showed.");
  } else if (!mode) {
    setText("connection", "The server cannot be reached, or has too many pages open. Trying again…");
  } else if (reason || before !== state) {
    setText("connection", `The connection is lost${reason ? `: ${reason}` : ""}. Reconnecting…`);
  }
}
