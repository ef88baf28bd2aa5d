// The server's feed. A browser has only six connections to a server, so one page reads it for all that are open.

/** The server says something every two seconds. */
const SILENCE_MILLISECONDS = 7000;
const RETRY_MILLISECONDS = 500;

const LOST = "The connection is lost. Is `plotwright serve` still running? Trying again…";
const STRANGER = "The server has been started again, and has a new address. Open the one that it printed.";

/** @typedef {{ topics: object } | { trouble: string }} News */

export class SharedFeed {
  #onNews;
  /** With the token, so that a page left over from another run shares nothing. */
  #name = `feed${location.search}`;
  #pages = new BroadcastChannel(this.#name);
  /** @type {AbortController | undefined} */
  #reading;
  /**
   * All that has been heard, while this is the page that reads.
   * @type {News | undefined}
   */
  #latest;
  /** A page that has been out of sight, or is new, needs every topic before any change to one. */
  #isBehind = true;

  /** @param {(news: News) => void} onNews */
  constructor(onNews) {
    this.#onNews = onNews;
    this.#pages.onmessage = ({ data }) => {
      if (data.news) this.#hear(data.news, data.isWhole);
      else if (this.#latest) this.#pages.postMessage({ news: this.#latest, isWhole: true });
    };
  }

  async open() {
    for (;;) {
      while (document.hidden) await nextEvent(document, "visibilitychange");
      // A browser slows down a page that is out of sight, so that one hands the reading over.
      const inSight = new AbortController();
      document.addEventListener("visibilitychange", () => inSight.abort(), { once: true });
      this.#pages.postMessage({ asksForAll: true });
      try {
        await navigator.locks.request(this.#name, { signal: inSight.signal }, () => this.#lead(inSight.signal));
      } catch {
        // It went out of sight before its turn came.
      }
      this.#isBehind = true;
    }
  }

  reconnect() {
    this.#reading?.abort();
  }

  /**
   * @param {News} news
   * @param {boolean} isWhole
   */
  #hear(news, isWhole) {
    if (document.hidden || (this.#isBehind && !isWhole)) return;
    this.#isBehind = false;
    this.#onNews(news);
  }

  /** @param {News} news */
  #tell(news) {
    const known = "topics" in news && this.#latest && "topics" in this.#latest ? this.#latest.topics : undefined;
    this.#latest = "topics" in news ? { topics: { ...known, ...news.topics } } : news;
    this.#pages.postMessage({ news, isWhole: !known });
    this.#hear(news, !known);
  }

  /** @param {AbortSignal} inSight */
  async #lead(inSight) {
    inSight.addEventListener("abort", () => this.reconnect());
    while (!inSight.aborted) {
      const trouble = await this.#read();
      if (inSight.aborted) break;
      this.#tell({ trouble });
      await new Promise(resolve => setTimeout(resolve, RETRY_MILLISECONDS));
    }
    this.#latest = undefined;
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
      for await (const message of messages(response.body)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => reading.abort(), SILENCE_MILLISECONDS);
        this.#tell({ topics: JSON.parse(message) });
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
