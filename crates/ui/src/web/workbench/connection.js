// The page's connection to the server: it receives the feed, sends requests, and reconnects when it is lost.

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
   * @param {(trouble: string, isLost: boolean) => void} onTrouble called with an empty message once the trouble is over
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
    // A real-time game must pause when any tab is hidden, but the server only notices the tab that reads the feed.
    document.addEventListener("visibilitychange", () => document.hidden && this.send({ games: { do: "leave" } }));
    return this.#feed.open();
  }

  /**
   * Queues a request. Requests are sent one at a time, so that key presses stay in order.
   * @param {object} request
   * @param {string} [kind] if the last queued request has the same kind, this request replaces it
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
