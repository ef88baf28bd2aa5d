// From a stored game's worst moments to a suite, and positions with their rivals.

import { expect } from "@playwright/test";

import { expectToBeAccessible, expectToFitItsWidth, goToTab } from "./reader.js";
import { test } from "./workbench.js";

const BLUNDERER = `const EXTENDS = "dellacherie"; const RULES = "battle";
fn choose(turn, w) { if turn.move_number == 12 { turn.search(turn.moves)[-1].step } }`;
const WATCHFUL = `const EXTENDS = "dellacherie"; const RULES = "battle"; const PLOTS = #{ calm: #{}, wary: #{} };
fn plot(turn, w) { if turn.rivals.some(|rival| rival.bank >= 6) { "wary" } else { "calm" } }
fn attack(turn, w) { if w.plot == "wary" { #{ target: turn.rivals[0].seat, lines: 2 } } }`;

const moves = page => page.getByRole("group", { name: "Ranked moves" }).getByRole("button");
const summary = page => page.locator(".ranking:not(.stale) .summary");

test("a stored game opens at its move, marks what review lists, and is mended", async ({ bench, page }) => {
  bench.write("mine.rhai", BLUNDERER);
  bench.write("rival.rhai", 'const EXTENDS = "brawler";');
  bench.json("tournament mine.rhai rival.rhai --games 2 --max-moves 30 --seed 1 --out cup");
  const [worst] = bench.json("review cup --entrant mine --game 2").mistakes;
  expect(worst.move).toBe(12);

  await bench.open("mine.rhai --from cup --game 2 --move 20");
  await expect(summary(page)).toContainText("move 20");
  await expect(page.locator(".place")).toContainText("stored game 2,");
  await expect(page.locator(".version")).toHaveText("mine.rhai, version 1");
  await page.getByRole("group", { name: "Worst moments" }).locator(".worst").click();
  await expect(summary(page)).toContainText("move 12");
  await expect(moves(page).filter({ hasText: "played" })).toContainText(worst.played);
  await expectToFitItsWidth(page);
  await expectToBeAccessible(page);

  await moves(page).filter({ hasText: "played" }).click();
  await bench.click("Add to suite");
  await expect(page.getByText("added case 1 to mine.suite.ron")).toBeVisible();
  expect(bench.json("test mine.rhai")).toMatchObject({ failed: 1, cases: [{ avoid: [worst.played] }] });

  bench.write("mine.rhai", BLUNDERER.split("\n")[0]);
  await expect(page.getByText("It now prefers another move")).toBeVisible();
  expect(bench.json("test mine.rhai")).toMatchObject({ passed: 1, failed: 0 });
  await bench.click("Play the new best move");
  await expect(summary(page)).toContainText("move 13");
});

test("a rival's bank on the Position page changes the plot and the attack", async ({ bench, page }) => {
  bench.write("mine.rhai", WATCHFUL);
  await bench.open("mine.rhai brawler", "#position");
  await page.getByLabel("bank", { exact: true }).fill("3");
  await bench.click("Add a rival");
  await expect(summary(page)).toContainText("calm");
  await page.getByLabel("rival's bank").fill("6");
  await expect(summary(page)).toContainText("wary");
  await expect(page.getByText("sends 2 lines")).toBeVisible();
  await expect(page.locator(".stage .well")).toHaveCount(2);
  await expectToFitItsWidth(page);
  await expectToBeAccessible(page);

  await page.getByLabel("what the case expects").selectOption("best");
  await bench.click("Add to suite");
  await expect(page.getByRole("status").filter({ hasText: "added case 1" })).toBeVisible();
  expect(bench.json("test mine.rhai")).toMatchObject({ passed: 1, cases: [{ plot: "wary" }] });
});

test("Edit this position brings the rivals along", async ({ bench, page }) => {
  await bench.open("mine.rhai dt10 --rules guideline");
  await bench.goTo(1);
  await bench.click("Edit this position");
  await expect(page.getByLabel("rival's queue")).toHaveValue(/^[IOTSZJL]+$/);
  await expect(page.locator(".stage .well")).toHaveCount(2);
  await goToTab(page, "Games");
  await expect(page.locator(".place")).toHaveText("game 1, move 2");
});
