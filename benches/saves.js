// How soon a save shows on the page of `serve`. It needs a release build.

import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "@playwright/test";

import config from "../playwright.config.js";
import { serveCopyOf } from "./served.js";

const SAVES = 40;
const STRATEGIES = ["tactician", "duelist", "expectimax", "connoisseur", "shark"];

const browser = await chromium.launch(config.projects[0].use.launchOptions);

/** From the write to the frame after the one in which the page has the words. */
async function millisecondsToShow(page, script, text, words) {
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
  const { address, script, text, stop } = await serveCopyOf(strategy);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(address);
  await page.locator(".version").waitFor();
  const good = [];
  const broken = [];
  for (let save = 0; save < SAVES; save++) {
    broken.push(await millisecondsToShow(page, script, `${text}\nfn broken${save}( {`, `broken${save}(`));
    good.push(await millisecondsToShow(page, script, `${text}\n// ${save}`, `version ${save + 2}`));
  }
  console.log(`${strategy}: a good save, ${spread(good)}; a broken one, ${spread(broken)}`);
  await page.close();
  await stop();
}

for (const strategy of STRATEGIES) await timeSaves(strategy);
await browser.close();
