// A WebSocket to the arena. Every message is binary: JSON if it starts with a brace, and otherwise
// one of the game's own.

const BRACE = 0x7b;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @typedef {{t: string} & Record<string, any>} Control */

export class Socket {
  /** @type {(message: Control) => void} */
  onControl = () => {};
  /** @type {(message: Uint8Array) => void} */
  onGame = () => {};
  /** @type {(event: CloseEvent) => void} */
  onClose = () => {};

  #socket;
  /** @type {Uint8Array[]} sent before the socket opened */
  #early = [];

  /** @param {string} path */
  constructor(path) {
    const socket = (this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + path));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#early.splice(0).forEach((message) => this.send(message));
    socket.onclose = (event) => this.onClose(event);
    socket.onmessage = ({ data }) => {
      const message = new Uint8Array(data);
      if (message[0] === BRACE) this.onControl(JSON.parse(decoder.decode(message)));
      else this.onGame(message);
    };
  }

  get closed() {
    return this.#socket.readyState > WebSocket.OPEN;
  }

  /** @param {Uint8Array} message one of the game's own */
  send(message) {
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#early.push(message.slice());
    else if (!this.closed) this.#socket.send(/** @type {Uint8Array<ArrayBuffer>} */ (message));
  }

  /** @param {object} message */
  tell(message) {
    this.send(encoder.encode(JSON.stringify(message)));
  }

  /** Closes the socket without calling any handler again. */
  close() {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}

/** The close code of a stream that has come to its proper end. */
export const ENDED = 1000;
