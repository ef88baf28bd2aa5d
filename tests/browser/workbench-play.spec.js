// A person plays against a script.

import { expect } from "@playwright/test";

import { expectToFitItsWidth, goToTab, readout } from "./reader.js";
import { test } from "./workbench.js";

const own = page => page.locator(".stage .seat").first();
const yourMove = page => expect(page.locator(".turn")).toHaveText("Your move.");

test("Tetris, by keys, buttons and the pointer", async ({ bench, page, hasTouch }) => {
  await bench.open("mine.rhai --rules guideline");
  await page.getByLabel("players").selectOption("You vs mine");
  await yourMove(page);
  for (const key of [...Array(5).fill("ArrowLeft"), " "]) await page.keyboard.press(key);
  await expect(readout(own(page), "pieces")).toHaveText("1");
  await expect(own(page).locator(".well .block").first()).toBeAttached();
  expect(await own(page).locator(".well").innerHTML()).toMatch(/class="block \w+" d="[^"]*M0.06 2[01].06/);
  await page.getByRole("button", { name: /^space/ }).click();
  await expect(readout(own(page), "pieces")).toHaveText("2");

  const corner = await bench.cell(".well", 9, 20);
  if (hasTouch) await page.touchscreen.tap(...corner);
  await (hasTouch ? page.touchscreen.tap(...corner) : page.mouse.click(...corner));
  await expect(readout(own(page), "pieces")).toHaveText("3");
  expect(await own(page).locator(".well").innerHTML()).toMatch(/class="block \w+" d="[^"]*M9.06 2[01].06/);
  await expect(readout(page.locator(".stage .seat").nth(1), "pieces")).toHaveText("3");
  await expectToFitItsWidth(page);
});

test("a game against the clock waits for its first key, and pauses when its page goes", async ({ bench, page }) => {
  await bench.open("human brawler");
  await expect(page.locator(".turn")).toContainText("Paused");
  await page.keyboard.press("ArrowDown");
  await yourMove(page);
  await expect(page.getByRole("button", { name: /^space/ })).toBeInViewport({ ratio: 0.9 });
  for (const tab of ["Ladder", "Games"]) await goToTab(page, tab);
  await expect(page.locator(".turn")).toContainText("Paused");
  await page.keyboard.press("ArrowDown");
  await yourMove(page);
  await page.reload();
  await expect(page.locator(".turn")).toContainText("Paused");
});

test("2048, by the arrows and by a swipe", async ({ bench, page }) => {
  bench.write("board.txt", "0 0 0 0\n0 2 2 0\n0 0 0 0\n0 0 0 0");
  await bench.open("human corner --board board.txt");
  await page.mouse.move(...(await bench.cell(".tiles", 2, 1)));
  await page.mouse.down();
  await page.mouse.move(...(await bench.cell(".tiles", 0, 1)));
  await page.mouse.up();
  await expect(own(page).locator(".tiles")).toHaveAttribute("aria-label", /^tiles: [\d ]+, 4 /);
  await page.keyboard.press("ArrowDown");
  await expect(readout(own(page), "moves")).toHaveText("2");
});

test("Connect Four, by a column, a digit and a button, with a move taken back", async ({ bench, page }) => {
  await bench.open("human centrist");
  await page.mouse.click(...(await bench.cell(".marks", 6, 2)));
  await expect(readout(own(page), "played")).toHaveText("7");
  await expect(page.locator(".stage circle.second")).toHaveCount(1);
  await page.keyboard.press("1");
  await expect(page.locator(".stage circle.second")).toHaveCount(2);
  await bench.click("step back");
  await expect(page.locator(".stage circle:not(.empty)")).toHaveCount(2);
  await bench.click("step back");
  await expect(page.locator(".stage circle:not(.empty)")).toHaveCount(0);
  await page.mouse.click(...(await bench.cell(".marks", 0, 2)));
  await yourMove(page);
  await expect(page.locator(".stage circle:not(.empty)")).toHaveCount(2);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".pad .marked")).toHaveText("2");
  await bench.click("2");
  await expect(readout(own(page), "played")).toHaveText("2");
  await expect(readout(own(page), "moves")).toHaveText("2");
  await expectToFitItsWidth(page);
});

test("in hold'em nothing of the rival's hand reaches the page", async ({ bench, page }) => {
  const telltale = 'const PLOTS = #{ secret_plot: #{} }; fn plot(turn, w) { print("secret print"); "secret_plot" }';
  bench.write("mine.rhai", `const EXTENDS = "caller"; ${telltale}`);
  await bench.start("human mine.rhai --moves Ah,Kh,7c,7d,Qh,Jh,2c,3d,9s");
  await page.addInitScript(() => {
    const parse = JSON.parse;
    window.heard = "";
    JSON.parse = text => {
      const { games, why, log, position } = parse(text);
      window.heard += JSON.stringify([games, why, log, position]);
      return parse(text);
    };
  });
  await page.goto(bench.address);
  await page.getByLabel("whose reasons").selectOption("mine");
  await bench.click("call");
  await expect(page.locator(".stage")).toContainText("Q♥");
  await bench.click("step back");
  await expect(page.locator(".turn")).toContainText("gone back");
  await page.request.post(bench.address.replace("/?", "/request?"), { data: { games: { do: "examine" } } });
  await expect(page.getByRole("log")).toContainText("what you may not know");
  const heard = await page.evaluate(() => window.heard);
  expect(heard).toContain("Ah");
  expect(heard).not.toMatch(/7c|7d|9s|secret[_ ]p/);
  await expectToFitItsWidth(page);
});
