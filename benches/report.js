// The size of a report of 300 entrants, and how soon a browser shows each view. It needs a release build.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "@playwright/test";

import config from "../playwright.config.js";

const PROGRAM = resolve(process.env.PLOTWRIGHT ?? "target/release/plotwright");
const ENTRANTS = 300;
const OPENINGS = 5;
const TOURNAMENTS = {
  race: "--rules classic --rule height=10 --games 10",
  swiss: "--rules battle --format swiss --games 10",
  fights: "--rules guideline --games 2 --max-moves 200",
};
const VIEWS = { "#/": "table", "#/crosstable": ".cross", "#/figures": ".chart", "#/games": "table" };

function writeEntrants(folder) {
  for (let number = 0; number < ENTRANTS; number++) {
    const weights = `holes: -${1 + (number % 11)}, bumpiness: -${number % 5}, landing_height: -${1 + number / 100}`;
    mkdirSync(join(folder, `class/pupil${number}`), { recursive: true });
    writeFileSync(
      join(folder, `class/pupil${number}/bot.rhai`),
      `const GAME = "tetris"; const WEIGHTS = #{ ${weights} };`,
    );
  }
}

async function secondsToOpen(browser, address, selector) {
  const times = [];
  for (let opening = 0; opening < OPENINGS; opening++) {
    const page = await browser.newPage();
    const started = performance.now();
    await page.goto(address);
    await page.locator(selector).first().waitFor();
    times.push((performance.now() - started) / 1000);
    await page.close();
  }
  return times.sort((a, b) => a - b)[OPENINGS >> 1];
}

const folder = mkdtempSync(join(tmpdir(), "plotwright-bench-"));
const plotwright = line => execFileSync(PROGRAM, line.split(" "), { cwd: folder, stdio: "ignore" });
const browser = await chromium.launch(config.projects[0].use.launchOptions);
writeEntrants(folder);
for (const [name, options] of Object.entries(TOURNAMENTS)) {
  plotwright(`tournament class ${options} --seed 1 --out ${name}`);
  const started = performance.now();
  plotwright(`report ${name} --html ${name}.html`);
  const seconds = (performance.now() - started) / 1000;
  const path = join(folder, `${name}.html`);
  console.log(`${options}: ${(statSync(path).size / 1e6).toFixed(1)} MB, written in ${seconds.toFixed(1)} s`);
  for (const [hash, selector] of Object.entries(VIEWS)) {
    console.log(
      `  ${hash} opens in ${(await secondsToOpen(browser, pathToFileURL(path) + hash, selector)).toFixed(2)} s`,
    );
  }
}
await browser.close();
rmSync(folder, { recursive: true });
