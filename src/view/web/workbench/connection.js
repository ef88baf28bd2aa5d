// The feed from the server, and requests to it. A connection that is lost is tried again until it is back.

/** The server says something every two seconds. */
const SILENCE_MILLISECONDS = 7000;
const RETRY_MILLISECONDS = 500;

const LOST = "The connection is lost. Is `plotwright serve` still running? Trying again…";
const STRANGER = "The server has been started again, and has a new address. Open the one that it printed.";

export class Connection {
  #onTopics;
  #onTrouble;
  /** @type {AbortController | undefined} */
  #reading;
  #isUp = false;
  #isSending = false;
  /** @type {{ request: object, kind?: string }[]} */
  #waiting = [];

  /**
   * @param {(topics: object) => void} onTopics
   * @param {(trouble: string, isLost: boolean) => void} onTrouble given an empty text once all is well
   */
  constructor(onTopics, onTrouble) {
    this.#onTopics = onTopics;
    this.#onTrouble = onTrouble;
  }

  async open() {
    // A browser has only six connections to a server, so a page that is out of sight gives its own up.
    document.addEventListener("visibilitychange", () => document.hidden && this.#reading?.abort());
    for (;;) {
      while (document.hidden) await nextEvent(document, "visibilitychange");
      const trouble = await this.#read();
      this.#isUp = false;
      this.#waiting = [];
      if (!document.hidden) this.#onTrouble(trouble, true);
      await new Promise(resolve => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }

  /**
   * Requests go one at a time, so that keys keep their order.
   * @param {object} request
   * @param {string} [kind] if the last that waits is of the same, this one takes its place
   */
  send(request, kind) {
    if (!this.#isUp) return;
    if (kind && this.#waiting.at(-1)?.kind === kind) this.#waiting.pop();
    this.#waiting.push({ request, kind });
    if (!this.#isSending) this.#sendAll();
  }

  async #sendAll() {
    this.#isSending = true;
    for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
      try {
        const options = { method: "POST", headers: { "content-type": "application/json" } };
        const response = await fetch(`/request${location.search}`, { ...options, body: JSON.stringify(next.request) });
        if (this.#isUp) this.#onTrouble(response.ok ? "" : `That was refused. ${await response.text()}`, false);
      } catch {
        this.#reading?.abort();
      }
    }
    this.#isSending = false;
  }

  /** Reads the feed for as long as it lasts, and says why it ended. */
  async #read() {
    const reading = new AbortController();
    this.#reading = reading;
    let watchdog = setTimeout(() => reading.abort(), SILENCE_MILLISECONDS);
    try {
      const response = await fetch(`/feed${location.search}`, { signal: reading.signal });
      if (response.status === 403) return STRANGER;
      if (!response.ok || !response.body) return `${await response.text()} Trying again…`;
      this.#isUp = true;
      this.#onTrouble("", false);
      for await (const message of messages(response.body)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => reading.abort(), SILENCE_MILLISECONDS);
        this.#onTopics(JSON.parse(message));
      }
    } catch {
      // However it broke, it is tried again.
    } finally {
      clearTimeout(watchdog);
    }
    return LOST;
  }
}

/**
 * The data of each server-sent event. `EventSource` would not tell a refusal from a server that is gone.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} body
 */
async function* messages(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unfinished + chunk.value).split("\n\n");
    unfinished = events.pop() ?? "";
    for (const event of events) yield event.slice("data:".length);
  }
}

/**
 * @param {EventTarget} target
 * @param {string} type
 */
function nextEvent(target, type) {
  return new Promise(resolve => target.addEventListener(type, resolve, { once: true }));
}
