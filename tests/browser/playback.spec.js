import { expect } from "@playwright/test";

import { journal, open, readout, test } from "./reader.js";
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

test("scripted games are drawn", async ({ page }) => {
  const [{ sides }] = journal("connect4");
  await open(page, "connect4", "#/game/1/1000");
  await expect(page.locator(".board")).toHaveCount(1);
  await expect(page.locator(".board circle")).toHaveCount(42);
  await expect(page.locator(".board .first")).toHaveCount(sides[0].moves);
  await expect(page.locator(".board .second")).toHaveCount(sides[1].moves);

  await open(page, "holdem", "#/game/1");
  await expect(page.locator(".card").first()).toHaveText(/^[2-9TJQKA][♣♦♥♠]$/);
});
