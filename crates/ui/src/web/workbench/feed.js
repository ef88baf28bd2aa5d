// Reads the server's feed. A browser allows only six connections per server, so one tab, the leader, reads the feed and
// broadcasts it to the other tabs.

/** The timeout for the feed. The server sends a heartbeat every two seconds. */
const SILENCE_MILLISECONDS = 7000;
const RETRY_MILLISECONDS = 500;
const RETRIES = 60;
const ONCE = { once: true };

const LOST = "The connection is lost. Is `plotwright serve` still running? Trying again…";
const GONE = "The server has stopped. Start `plotwright serve` again, and open the address that it prints.";
const SERVER_RESTARTED = "The server has been started again, and has a new address. Open the one that it printed.";

/** @typedef {{ topics: object } | { trouble: string }} Update */

export class SharedFeed {
  #onUpdate;
  /** The name of the channel and the lock. It includes the token, to keep out tabs from an earlier server. */
  #name = `feed${location.search}`;
  #channel = new BroadcastChannel(this.#name);
  /** @type {AbortController | undefined} */
  #reading;
  /**
   * The latest state of every topic, or the current error. Only the leader keeps it.
   * @type {Update | undefined}
   */
  #latest;
  /** A tab that is new or was hidden must receive the full state before it can apply updates. */
  #isBehind = true;
  /** How often in a row the server has not answered. */
  #failures = 0;

  /** @param {(news: Update) => void} onUpdate */
  constructor(onUpdate) {
    this.#onUpdate = onUpdate;
    this.#channel.onmessage = ({ data }) => {
      if (data.news) this.#receive(data.news, data.isFullState);
      else if (this.#latest) this.#channel.postMessage({ news: this.#latest, isFullState: true });
    };
  }

  async open() {
    for (;;) {
      while (document.hidden) await new Promise(done => document.addEventListener("visibilitychange", done, ONCE));
      // Browsers throttle hidden tabs, so a leader that becomes hidden releases the lock to another tab.
      const visible = new AbortController();
      document.addEventListener("visibilitychange", () => visible.abort(), ONCE);
      this.#channel.postMessage({ asksForAll: true });
      try {
        await navigator.locks.request(this.#name, { signal: visible.signal }, () => this.#readAsLeader(visible.signal));
      } catch {
        // The tab was hidden before it got the lock.
      }
      this.#isBehind = true;
    }
  }

  reconnect() {
    this.#reading?.abort();
  }

  /**
   * @param {Update} news
   * @param {boolean} isFullState
   */
  #receive(news, isFullState) {
    if (document.hidden || (this.#isBehind && !isFullState)) return;
    this.#isBehind = false;
    this.#onUpdate(news);
  }

  /** @param {Update} news */
  #broadcast(news) {
    const known = "topics" in news && this.#latest && "topics" in this.#latest ? this.#latest.topics : undefined;
    this.#latest = "topics" in news ? { topics: { ...known, ...news.topics } } : news;
    this.#channel.postMessage({ news, isFullState: !known });
    this.#receive(news, !known);
  }

  /** @param {AbortSignal} visible */
  async #readAsLeader(visible) {
    visible.addEventListener("abort", () => this.reconnect());
    this.#failures = 0;
    while (!visible.aborted) {
      const reason = await this.#read();
      if (visible.aborted) break;
      const trouble = reason === LOST && ++this.#failures > RETRIES ? GONE : reason;
      this.#broadcast({ trouble });
      // A new server has a new token, so it is no use to go on asking. The tab tries again when it is next shown.
      const isFinal = [GONE, SERVER_RESTARTED].includes(trouble);
      await new Promise(done => {
        if (isFinal) visible.addEventListener("abort", done);
        else setTimeout(done, RETRY_MILLISECONDS);
      });
    }
    this.#latest = undefined;
  }

  /** Reads the feed until the connection ends. Returns a message that says why it ended. */
  async #read() {
    const reading = new AbortController();
    this.#reading = reading;
    let watchdog = setTimeout(() => reading.abort(), SILENCE_MILLISECONDS);
    try {
      const response = await fetch(`/feed${location.search}`, { signal: reading.signal });
      if (response.status === 403) return SERVER_RESTARTED;
      if (!response.ok || !response.body) return `${await response.text()} Trying again…`;
      for await (const message of messages(response.body)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => reading.abort(), SILENCE_MILLISECONDS);
        this.#failures = 0;
        this.#broadcast({ topics: JSON.parse(message) });
      }
    } catch {
      // The caller reconnects, whatever the error was.
    } finally {
      clearTimeout(watchdog);
    }
    return LOST;
  }
}

/**
 * Yields the data of each server-sent event. `EventSource` is not used, as it cannot tell a 403 from a dead server.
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
