// How soon a save shows on the page of `serve`; or, given a number of minutes, the memory of both over so long a run.
// It needs a release build, and for the memory, Linux.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "@playwright/test";

import config from "../playwright.config.js";

const PROGRAM = resolve(process.env.PLOTWRIGHT ?? "target/release/plotwright");
const SAVES = 40;
const STRATEGIES = ["tactician", "duelist", "expectimax", "connoisseur", "shark"];
const SECONDS_BETWEEN_EDITS = 5;
const MINUTES_BETWEEN_READINGS = 5;

const folder = mkdtempSync(join(tmpdir(), "plotwright-bench-"));
const script = join(folder, "mine.rhai");
const browser = await chromium.launch(config.use.launchOptions);

/** A copy of the strategy plays against the original. */
async function open(strategy) {
  rmSync(script, { force: true });
  execFileSync(PROGRAM, ["new", script, "--from", strategy], { stdio: "ignore" });
  const options = { stdio: ["ignore", "pipe", "ignore"] };
  const server = spawn(PROGRAM, ["serve", script, strategy, "--no-open", "--seed", "1"], options);
  const [address] = await once(createInterface(server.stdout), "line");
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(address);
  await page.locator(".version").waitFor();
  return { server, page, text: readFileSync(script, "utf8") };
}

/** From the write to the frame after the one in which the page has the words. */
async function millisecondsToShow(page, text, words) {
  await page.evaluate(words => {
    window.shown = new Promise(resolve => {
      const observer = new MutationObserver(() => {
        if (![...document.querySelectorAll(".version, .alerts")].some(part => part.textContent.includes(words))) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(Date.now()));
      });
      observer.observe(document.body, { subtree: true, childList: true });
    });
  }, words);
  const saved = Date.now();
  writeFileSync(script, text);
  const shown = await page.evaluate(() => window.shown);
  await sleep(200);
  return shown - saved;
}

function spread(times) {
  times.sort((a, b) => a - b);
  return `median ${times[times.length >> 1]} ms, worst ${times.at(-1)} ms`;
}

async function timeSaves(strategy) {
  const { server, page, text } = await open(strategy);
  const good = [];
  const broken = [];
  for (let save = 0; save < SAVES; save++) {
    broken.push(await millisecondsToShow(page, `${text}\nfn broken${save}( {`, `broken${save}(`));
    good.push(await millisecondsToShow(page, `${text}\n// ${save}`, `version ${save + 2}`));
  }
  console.log(`${strategy}: a good save, ${spread(good)}; a broken one, ${spread(broken)}`);
  await page.close();
  server.kill();
}

function residentMegabytes(pid) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** At four times the usual speed. Every few seconds it saves, moves a slider, or goes back and plays on. */
async function watchMemory(minutes) {
  const { server, page, text } = await open("tactician");
  const tools = await page.context().newCDPSession(page);
  const system = await browser.newBrowserCDPSession();
  await page.getByLabel("speed").selectOption("2");
  const edits = [
    edit => writeFileSync(script, `${text}\n// ${edit}`),
    edit => page.getByLabel("danger_below value").fill(String(12 + (edit % 5))),
    async () => {
      for (const name of ["step back", "step back", "Play"]) await page.getByRole("button", { name }).first().click();
    },
  ];
  const started = Date.now();
  let edit = 0;
  for (let minute = 0; minute <= minutes; minute += MINUTES_BETWEEN_READINGS) {
    while (Date.now() < started + 60_000 * minute) {
      await edits[edit % edits.length](edit++);
      await sleep(1000 * SECONDS_BETWEEN_EDITS);
    }
    await tools.send("HeapProfiler.collectGarbage");
    const heap = (await tools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
    const { nodes } = await tools.send("Memory.getDOMCounters");
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    const renderers = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => residentMegabytes(id));
    console.log(
      `minute ${minute}, ${await page.locator(".place").textContent()}:`,
      `server ${residentMegabytes(server.pid).toFixed(1)} MB;`,
      `page ${Math.max(...renderers).toFixed(0)} MB, with a heap of ${heap.toFixed(1)} MB and ${nodes} nodes`,
    );
  }
  server.kill();
}

if (process.argv[2]) {
  await watchMemory(Number(process.argv[2]));
} else {
  for (const strategy of STRATEGIES) await timeSaves(strategy);
}
await browser.close();
rmSync(folder, { recursive: true });
