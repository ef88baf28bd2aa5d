// A folder of scripts with `plotwright serve` running in it. Its page fails the test on any error or foreign request.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { test as base, expect } from "@playwright/test";

import { PROGRAM } from "./tournaments.js";

export const MINE = 'const EXTENDS = "dellacherie";\nconst WEIGHTS = #{ holes: -4 }; // keep\n';

export const example = name => resolve("examples/games", name);

class Bench {
  folder = mkdtempSync(join(tmpdir(), "plotwright-workbench-"));

  constructor(page) {
    this.page = page;
    this.write("mine.rhai", MINE);
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Runs a command in the folder, and returns its JSON. */
  json(line) {
    return JSON.parse(spawnSync(PROGRAM, [...line.split(" "), "--json"], { cwd: this.folder }).stdout);
  }

  async start(line) {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] };
    this.server = spawn(PROGRAM, ["serve", "--no-open", "--seed", "1", ...line.split(" ")], options);
    [this.address] = await once(createInterface(this.server.stdout), "line");
  }

  async open(line, tab = "") {
    await this.start(line);
    await this.page.goto(this.address + tab);
    await expect(this.page.locator("main .view")).toBeVisible();
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
  }

  /** Clicks a cell of the scene, or taps it on a phone. */
  async touch(x, y) {
    const point = await this.cell(".scene", x, y);
    const hasTouch = await this.page.evaluate(() => navigator.maxTouchPoints > 0);
    await (hasTouch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Pauses at this moment of the first game, once it has been played. */
  async goTo(moment) {
    const timeline = this.page.getByLabel("timeline");
    await this.page.getByLabel("speed").selectOption("2");
    await expect.poll(async () => Number(await timeline.getAttribute("max"))).toBeGreaterThan(moment + 1);
    await this.click("Pause");
    await expect(this.page.getByRole("button", { name: /^Play( on from here)?$/ })).toBeVisible();
    await timeline.fill(String(moment));
    await expect(this.page.locator(".place")).toHaveText(`game 1, move ${moment + 1}`);
    await expect(this.page.locator(".ranking:not(.stale) .summary")).toContainText(`move ${moment + 1}`);
  }

  /** The middle of a cell of a board, on the screen. A scene counts in pixels, from the middle of its first cell. */
  async cell(board, x, y) {
    return this.page.evaluate(
      ([selector, x, y]) => {
        const board = document.querySelector(selector);
        board.scrollIntoView({ block: "start" });
        const own = board.matches(".scene") ? new DOMPoint(48 * x, 48 * y) : new DOMPoint(x + 0.5, y + 0.5);
        const point = own.matrixTransform(board.getScreenCTM());
        return [point.x, point.y];
      },
      [`.stage ${board}`, x, y],
    );
  }
}

export const test = base.extend({
  bench: async ({ page }, use) => {
    const troubles = [];
    const isOfNetwork = message => message.text().startsWith("Failed to load resource");
    page.on("console", message => message.type() === "error" && !isOfNetwork(message) && troubles.push(message.text()));
    page.on("pageerror", error => troubles.push(error.stack));
    page.on("dialog", dialog => troubles.push(`a dialog: ${dialog.message()}`));
    page.on("request", request => /^(data:|http:..127.0.0.1:)/.test(request.url()) || troubles.push(request.url()));
    const bench = new Bench(page);
    await use(bench);
    await bench.stop();
    rmSync(bench.folder, { recursive: true });
    expect(troubles).toEqual([]);
  },
});
