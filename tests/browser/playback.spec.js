import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { expect } from "@playwright/test";

import { expectToBeAccessible, journal, open, readout, test } from "./reader.js";
import { plotwright } from "./tournaments.js";

/** Steps through a whole game, and gives what `selector` finds in each frame. */
async function film(page, selector) {
  await expect(page.locator(".seats")).toBeVisible();
  return page.evaluate(wanted => {
    const slider = document.querySelector("input[type=range]");
    const frames = [];
    for (let frame = 0; frame <= Number(slider.max); frame++) {
      slider.value = frame;
      slider.dispatchEvent(new Event("input"));
      frames.push([...document.querySelectorAll(wanted)].map(found => found.ariaLabel ?? found.textContent));
    }
    return frames;
  }, selector);
}

test("the next pieces, the hold and incoming lines are drawn as the terminal gives them", async ({ page }) => {
  await open(page, "gauntlet", "#/game/1/30");
  const text = plotwright("replay gauntlet 1 --at 30");
  const letters = async label => {
    const shapes = page.getByRole("group", { name: label }).first().locator("svg:has(.block)");
    return (await shapes.evaluateAll(all => all.map(shape => shape.ariaLabel))).join("");
  };
  await expect(page.locator(".well")).toHaveCount(2);
  expect(await letters("next")).toBe(text.match(/next (\w+)/)[1]);
  expect(await letters("hold")).toBe(text.match(/hold (\w)/)[1]);

  const gauges = await film(page, ".gauge");
  const threatened = gauges.findIndex(frame => frame[0] !== "incoming: 0");
  await open(page, "gauntlet", `#/game/1/${threatened}`);
  await expect(page.locator(".gauge i").first()).toBeVisible();
  await expect(page.locator(".taken").first()).toContainText("from bcts");
});

test("a melee shows who attacked whom, and each side's plots", async ({ page }) => {
  await open(page, "melee", "#/game/1");
  const [{ sides }] = journal("melee");
  const tallies = (await film(page, ".tally li")).at(-1);
  const fiercest = sides.reduce((most, side) => (side.score > most.score ? side : most));
  const line = tallies.find(text => text.startsWith(`${fiercest.name} has sent`));
  const sent = [...line.matchAll(/(\d+) lines? at/g)].reduce((sum, match) => sum + Number(match[1]), 0);
  expect(sent).toBeGreaterThan(0);
  expect(sent).toBeLessThanOrEqual(fiercest.score);

  const seat = sides.findIndex(side => side.name === "tactician");
  const plots = new Set((await film(page, `.seat:nth-child(${seat + 1}) .plot strong`)).flat());
  expect([...plots].sort()).toEqual(Object.keys(sides[seat].plots));
  expect(plots.size).toBeGreaterThan(1);
});

test("a forfeit gives its reason", async ({ page }) => {
  await open(page, "round_robin");
  await page.getByRole("table", { name: "forfeits" }).getByRole("link", { name: "game" }).click();
  await expect(page.locator(".notice")).toHaveText(/^faulty forfeited: faulty.rhai:1:\d+: the script threw: "?gave up/);
});

test("a race ends on each side's own score", async ({ page }) => {
  const { game, sides } = journal("race").find(record => record.sides.some(side => side.tape_in));
  await open(page, "race", `#/game/${game}/1000000`);
  for (const [seat, side] of sides.entries()) {
    await expect(readout(page.locator(".seat").nth(seat), "score")).toHaveText(String(side.score));
    await expect(page.locator(".tiles").nth(seat)).toContainText(String(side.details.max_tile));
  }
});

test("a scene has its players' colours, its winning line, and an opening that is shown as one", async ({ page }) => {
  const [{ sides }] = journal("connect4");
  await open(page, "connect4", "#/game/1");
  const total = sides[0].moves + sides[1].moves;
  await expect(page.locator(".place")).toHaveText(`move 2 of ${total}, the end of a random opening`);
  await page.keyboard.press("End");
  await expect(page.locator(".place")).toHaveText(`move ${total} of ${total}`);
  await expect(page.locator(".board")).toHaveCount(1);
  await expect(page.locator('.scene path[stroke="#f7f7f2"]')).toHaveCount(1);
  for (const [seat, name] of ["red", "yellow"].entries()) {
    await expect(page.locator(".seat").nth(seat).getByRole("img", { name })).toBeVisible();
  }
});

test("hold'em steps by hand", async ({ page }) => {
  await open(page, "holdem", "#/game/1");
  const table = page.locator(".scene").first();
  await expect(table).toContainText(/[♣♦♥♠]/);
  await page.getByRole("button", { name: "next hand" }).click();
  await page.keyboard.press("PageDown");
  await expect(table).toContainText("hand 3 of 4");
  await page.keyboard.press("PageUp");
  await expect(table).toContainText("hand 2 of 4");
});

test("a melee of eight is kept whole, and fits a screen with its controls", async ({ page }) => {
  await open(page, "eight", "#/game/1");
  await expect(page.locator(".place")).toHaveText(/^tick 0 of/);
  await expect(page.locator(".seat em")).toHaveCount(0);
  await page.locator(".seat").last().scrollIntoViewIfNeeded();
  await expect(page.getByRole("button", { name: "Play" })).toBeInViewport();
  await expect(page.locator(".well").nth(3)).toBeInViewport();
});

test("a race shows both boards at the same move, or one alone", async ({ page }) => {
  await open(page, "uneven", "#/game/1");
  const long = page.locator(".seat", { hasText: "dt10" });
  const step = (await page.locator(".place").textContent()).match(/move ([\d,]+)/)[1].replaceAll(",", "");
  expect(Number(step)).toBeGreaterThan(0);
  await expect(readout(long, "pieces")).toHaveText(step);
  await page.getByLabel("boards").selectOption("random_drop alone");
  await expect(page.locator(".place")).toHaveText(/^move 0 of/);
});

test("a held arrow key changes the address seldom, and Space plays after a click on a button", async ({ page }) => {
  await open(page, "race", "#/game/1");
  const changes = await page.evaluate(() => {
    let count = 0;
    const replace = history.replaceState.bind(history);
    history.replaceState = (...all) => ++count && replace(...all);
    const press = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
    for (let step = 0; step < 120; step++) document.body.dispatchEvent(press);
    return count;
  });
  expect(changes).toBeLessThan(30);
  await expect(page).toHaveURL(/#\/game\/1\/120$/);
  await page.getByRole("button", { name: "step back" }).click();
  await page.keyboard.press(" ");
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
});

test("one game's page plays from disk", async ({ page }) => {
  plotwright("replay connect4 2 --html shared.html");
  await page.goto(pathToFileURL(join(process.env.REPORTS, "shared.html")).href);
  await page.getByRole("button", { name: "End" }).click();
  await expect(page.locator(".seat em")).toHaveCount(2);
  await expectToBeAccessible(page);
});
