// The WebSocket: messages in order, commands that say when they are done, and connecting again.

/**
 * "ended" means that the server said goodbye, and "refused" that it answers but does not take this browser's token.
 * @typedef {"open" | "lost" | "ended" | "refused"} ConnectionState
 * @typedef {object} Listener
 * @property {(state: ConnectionState, reason: string) => void} changed
 * @property {(header: FileHeader, payload: Uint8Array) => void} file
 * @property {() => void} updated Hears that there is something to draw and then to acknowledge.
 * @property {(text: string) => void} unsent Hears why a command could not be sent.
 */

/** Milliseconds between tries to connect. */
const FIRST_DELAY = 250;
const LONGEST_DELAY = 4000;
/** The code with which the server closes a WebSocket when the program ends. */
const GOING_AWAY = 1001;

/** @param {Uint8Array} bytes */
async function inflate(bytes) {
  const stream = new DecompressionStream("deflate");
  const inflated = new Response(/** @type {ReadableStream} */ (new Response(bytes).body).pipeThrough(stream));
  return new Uint8Array(await inflated.arrayBuffer());
}

/**
 * @param {string} header
 * @param {Blob} payload
 */
async function binaryMessage(header, payload) {
  const bytes = new TextEncoder().encode(header);
  const length = new DataView(new ArrayBuffer(4));
  length.setUint32(0, bytes.length, true);
  // Read first: a WebSocket that is handed a file that cannot be read closes.
  return new Blob([length, bytes, await payload.arrayBuffer()]);
}

export class Connection {
  /** @type {WebSocket?} */
  #socket = null;
  #delay = FIRST_DELAY;
  #ended = false;
  #lastId = 0;
  #unacknowledged = 0;
  /** @type {Map<number, (done: boolean) => void>} */
  #waiting = new Map();
  /** Holds the token, if the page was opened with one. Another tab may since have put its own in the cookie. */
  #query = location.search;
  #store;
  #listener;

  /**
   * @param {import("./store.js").Store} store
   * @param {Listener} listener
   */
  constructor(store, listener) {
    this.#store = store;
    this.#listener = listener;
    // So that an address that is copied from the browser's bar gives nobody the token.
    history.replaceState(null, "", location.pathname + location.hash);
  }

  open() {
    const address = new URL(`ws${this.#query}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    socket.binaryType = "arraybuffer";
    // Inflating takes a while, and each frame builds on the last. After a fault, only a new connection can be trusted.
    let handled = Promise.resolve();
    socket.onmessage = ({data}) => {
      handled = handled.then(() => this.#receive(socket, data));
      handled.catch(() => socket.close());
    };
    socket.onclose = (event) => handled.finally(() => this.#reopen(event));
  }

  /**
   * For what needs no answer. It is dropped while there is no connection.
   * @param {Command} command
   */
  send(command) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  /**
   * Gives true once the server has carried the command out or refused it, and false if it may never have arrived.
   * @param {Command} command
   * @param {Blob} [payload]
   * @returns {Promise<boolean>}
   */
  async request(command, payload) {
    const id = ++this.#lastId;
    const text = JSON.stringify({...command, id});
    const most = this.#store.hello.limits.upload_bytes;
    if (new Blob([text]).size + (payload ? 4 + payload.size : 0) > most) {
      this.#listener.unsent(`That is more than the ${most / 2 ** 20} MiB that the page can send. ` +
                            "Compress it with gzip and upload that, or give the file to warplife serve.");
      return false;
    }
    const message = payload ? await binaryMessage(text, payload) : text;
    if (this.#socket?.readyState !== WebSocket.OPEN) {
      this.#listener.unsent("There is no connection to the server, so nothing was changed.");
      return false;
    }
    this.#socket.send(message);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** Says that the updates so far are on the screen. A hidden page draws nothing, and so is sent nothing. */
  acknowledge() {
    if (this.#unacknowledged) this.send({type: "ack", seq: this.#unacknowledged});
    this.#unacknowledged = 0;
  }

  /**
   * @param {WebSocket} socket
   * @param {string | ArrayBuffer} data
   */
  async #receive(socket, data) {
    if (typeof data === "string") {
      this.#socket = socket;
      this.#store.greet(JSON.parse(data));
      this.#listener.changed("open", "");
      return;
    }
    const length = new DataView(data).getUint32(0, true);
    /** @type {Update | FileHeader} */
    const header = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
    const payload = new Uint8Array(data, 4 + length);
    if (header.type === "file") {
      this.#listener.file(header, payload);
      return;
    }
    this.#store.apply(header, payload.length > 0 ? await inflate(payload) : payload);
    this.#unacknowledged = header.seq;
    this.#delay = FIRST_DELAY;
    this.#finishRequests(header.done ?? 0, true);
    this.#listener.updated();
  }

  /**
   * @param {number} lastId
   * @param {boolean} done
   */
  #finishRequests(lastId, done) {
    for (const [id, resolve] of this.#waiting) {
      if (id > lastId) continue;
      this.#waiting.delete(id);
      resolve(done);
    }
  }

  /** @param {CloseEvent} event */
  async #reopen({code, reason}) {
    const wasOpen = this.#socket !== null;
    if (wasOpen) this.#ended = code === GOING_AWAY;
    this.#socket = null;
    this.#unacknowledged = 0;
    this.#finishRequests(Infinity, false);
    // A WebSocket never says why it could not open, but a plain request does.
    const answer = wasOpen ? null : await fetch(`ws${this.#query}`, {cache: "no-store"}).catch(() => null);
    const refused = answer?.status === 403;
    if (refused) this.#query = "";
    this.#listener.changed(refused ? "refused" : this.#ended ? "ended" : "lost", reason);
    setTimeout(() => this.open(), this.#delay);
    this.#delay = Math.min(2 * this.#delay, LONGEST_DELAY);
  }
}
