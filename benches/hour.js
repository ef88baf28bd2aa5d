// The memory of `serve` and of its page over an hour of play, or over the minutes given. It needs a release build, and
// Linux. Playwright would have the page keep all that it is sent, so Chromium is driven through its own protocol.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import config from "../playwright.config.js";
import { serveCopyOf } from "./served.js";

const MINUTES = Number(process.argv[2] ?? 60);
const MINUTES_BETWEEN_READINGS = 5;
const SECONDS_BETWEEN_EDITS = 5;

const { address, folder, script, text, pid, stop } = await serveCopyOf("tactician");
const flags = [
  "--headless",
  "--remote-debugging-pipe",
  "--window-size=1280,800",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  `--user-data-dir=${folder}/browser`,
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];
const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
const browser = spawn(config.projects[0].use.launchOptions.executablePath, [...flags, address], { stdio });

let unread = "";
browser.stdio[4].on("data", chunk => {
  const messages = (unread + chunk).split("\0");
  unread = messages.pop();
  for (const message of messages.map(json => JSON.parse(json))) if (message.id) browser.emit("answer", message);
});

/** One at a time. */
async function call(method, params = {}, sessionId = undefined) {
  browser.stdio[3].write(`${JSON.stringify({ id: 1, method, params, sessionId })}\0`);
  const [{ result, error }] = await once(browser, "answer");
  if (error || result.exceptionDetails) throw new Error(JSON.stringify(error ?? result.exceptionDetails));
  return result;
}

await sleep(1000 * SECONDS_BETWEEN_EDITS);
const { targetId } = (await call("Target.getTargets")).targetInfos.find(target => target.type === "page");
const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });

/** Runs the action in the page, on the element and the value. */
async function inPage(selector, action, value) {
  const expression = `(${action})(document.querySelector(${JSON.stringify(selector)}), ${JSON.stringify(value)})`;
  return (await call("Runtime.evaluate", { expression }, sessionId)).result.value;
}

function enter(field, value) {
  field.value = value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type));
}

async function goBackAndPlayOn() {
  for (const selector of ["[aria-label='step back']", "[aria-label='step back']", ".toggle"]) {
    await inPage(selector, button => button.click());
    await sleep(300);
  }
}

function residentMegabytes(id) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) / 1024;
}

async function report(minute) {
  await call("HeapProfiler.collectGarbage", {}, sessionId);
  const heap = (await call("Runtime.getHeapUsage", {}, sessionId)).usedSize / 2 ** 20;
  const { processInfo } = await call("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => residentMegabytes(id));
  console.log(
    `minute ${minute}, ${await inPage(".place", place => place.textContent)}:`,
    `server ${residentMegabytes(pid).toFixed(1)} MB;`,
    `page ${Math.max(...renderers).toFixed(0)} MB, with a heap of ${heap.toFixed(1)} MB`,
  );
}

const EDITS = [
  edit => writeFileSync(script, `${text}\n// ${edit}`),
  edit => inPage("[aria-label='danger_below value']", enter, 12 + (edit % 5)),
  goBackAndPlayOn,
];
// The fastest at which every decision is still explained.
await inPage("[aria-label=speed]", enter, 2);
const started = Date.now();
let edit = 0;
for (let minute = 0; minute <= MINUTES; minute += MINUTES_BETWEEN_READINGS) {
  while (Date.now() < started + 60_000 * minute) {
    await EDITS[edit % EDITS.length](edit++);
    await sleep(1000 * SECONDS_BETWEEN_EDITS);
  }
  await report(minute);
}
await call("Browser.close");
await once(browser, "exit");
await stop();
