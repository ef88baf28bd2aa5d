// A page's line to the server: the feed, and requests. A connection that is lost is tried again until it is back.

import { SharedFeed } from "#workbench/feed.js";

export class Connection {
  #onTrouble;
  #feed;
  #isUp = false;
  #isSending = false;
  /** @type {{ request: object, kind?: string }[]} */
  #waiting = [];

  /**
   * @param {(topics: object) => void} onTopics
   * @param {(trouble: string, isLost: boolean) => void} onTrouble given an empty text once all is well
   */
  constructor(onTopics, onTrouble) {
    this.#onTrouble = onTrouble;
    this.#feed = new SharedFeed(news => {
      if ("trouble" in news) {
        this.#isUp = false;
        this.#waiting = [];
        return onTrouble(news.trouble, true);
      }
      if (!this.#isUp) onTrouble("", false);
      this.#isUp = true;
      onTopics(news.topics);
    });
  }

  open() {
    // The server sees only the page that reads the feed leave, and a game against the clock must wait for any.
    document.addEventListener("visibilitychange", () => document.hidden && this.send({ games: { do: "leave" } }));
    return this.#feed.open();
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
        const options = { method: "POST", keepalive: document.hidden, headers: { "content-type": "application/json" } };
        const response = await fetch(`/request${location.search}`, { ...options, body: JSON.stringify(next.request) });
        if (this.#isUp) this.#onTrouble(response.ok ? "" : `That was refused. ${await response.text()}`, false);
      } catch {
        this.#feed.reconnect();
      }
    }
    this.#isSending = false;
  }
}
