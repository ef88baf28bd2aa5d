// The loop of a bot's author: see a move, go back to it, see why, change the script, and see it decided again.

import { expect } from "@playwright/test";

import { expectToFitItsWidth, goToTab, readout, rowsOf } from "./reader.js";
import { MINE, test } from "./workbench.js";

const moves = page => page.getByRole("group", { name: "Ranked moves" }).getByRole("button");
const outline = page => page.locator(".stage .well .outline").first();

for (const [line, board] of [
  ["mine.rhai brawler --rules battle", ".well"],
  ["dt10 bcts dt20 mine.rhai --rules tetrio", ".well"],
  ["corner greedy", ".tiles"],
  ["centrist random_column", ".scene"],
  ["prudent caller", ".scene"],
]) {
  test(`${line}: it plays, pauses, steps both ways and gives its reasons`, async ({ bench, page }) => {
    await bench.open(line);
    await expect(page.locator(`.stage ${board}`).first()).toBeVisible();
    await page.getByLabel("speed").selectOption("4");
    await expect.poll(async () => Number(await page.getByLabel("timeline").getAttribute("max"))).toBeGreaterThan(3);
    await bench.click("Pause");
    await expect(page.getByRole("button", { name: /^Play/ }).first()).toBeVisible();
    const place = page.locator(".place");
    const settled = async () => {
      await expect(page.locator(".ranking:not(.stale)")).toBeVisible();
      return place.textContent();
    };
    const paused = await settled();
    await bench.click("step back");
    await expect(place).not.toHaveText(paused);
    await page.keyboard.press("ArrowRight");
    await expect(place).toHaveText(paused);
    while ((await settled()).endsWith("the end")) await page.keyboard.press("ArrowLeft");
    await expect(moves(page).first()).toContainText("played");
    await expectToFitItsWidth(page);
  });
}

test("each ranked move is shown on the board, with shares that add up, and its line", async ({ bench, page }) => {
  await bench.open("mine.rhai --rules guideline --search depth=2");
  await bench.goTo(4);
  const best = await outline(page).getAttribute("d");
  await moves(page).nth(2).click();
  await expect(outline(page)).not.toHaveAttribute("d", best);
  const shares = await rowsOf(page, "Shares of #3");
  const value = Number(await moves(page).nth(2).locator(".value").textContent());
  expect(shares.map(row => row[0])).toContain("landing_height");
  expect(shares.reduce((sum, row) => sum + Number(row[2]), 0)).toBeCloseTo(value, 0);

  const third = await outline(page).getAttribute("d");
  await page.locator(".line button").nth(2).click();
  await expect(outline(page)).not.toHaveAttribute("d", third);
});

test("a slider decides the position again, and the game plays on from there", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  await bench.goTo(5);
  const played = await outline(page).getAttribute("d");
  await page.getByRole("slider", { name: "holes", exact: true }).fill("10");
  await page.getByLabel("row_transitions value").fill("50");
  await expect(page.getByText("It now prefers another move")).toBeVisible();
  await expect(outline(page)).not.toHaveAttribute("d", played);
  expect(bench.read("mine.rhai")).toBe(MINE);

  await bench.click("Play the new best move");
  await expect(page.locator(".place")).toHaveText("game 1, move 7");
  await expect(page.getByLabel("timeline")).toHaveAttribute("max", "6");
  await bench.click("step back");
  await expect(page.locator(".ranking:not(.stale) .summary")).toContainText("move 6");
  await expect(moves(page).first()).toContainText("played");
  await expect(outline(page)).not.toHaveAttribute("d", played);
  await bench.click("Reset");
  await expect(outline(page)).toHaveAttribute("d", played);
});

test("Write to script changes only those numbers, and refuses a file that has changed", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  await page.getByLabel("holes value").fill("-6,5");
  await bench.click("Write to script");
  await expect(page.locator(".version")).toHaveText("mine.rhai, version 2");
  expect(bench.read("mine.rhai")).toBe(MINE.replace("-4", "-6.5"));

  await page.getByLabel("wells value").fill("-2");
  await expect(page.getByRole("button", { name: "Write to script" })).toBeEnabled();
  const edited = `${MINE}// and more\n`;
  bench.write("mine.rhai", edited);
  await expect(page.getByLabel("holes value")).toHaveValue("-4");
  await bench.click("Write to script");
  await expect(page.getByRole("alert")).toContainText("mine.rhai has changed");
  expect(bench.read("mine.rhai")).toBe(edited);
  await bench.click("Keep my numbers");
  await bench.click("Write to script");
  await expect(page.locator(".version")).toHaveText("mine.rhai, version 4");
  expect(bench.read("mine.rhai")).toBe(edited.replace("-4", "-4, wells: -2"));
});

test("a slider that makes the script fail costs it no game and no version", async ({ bench, page }) => {
  bench.write("mine.rhai", `${MINE}const PARAMS = #{ n: 1 }; fn reward(step, w) { step.weighted(w) / w.n }`);
  await bench.open("mine.rhai");
  await page.getByLabel("n value", { exact: true }).fill("0");
  await expect(page.getByRole("alert")).toContainText("These make the script fail");
  await page.getByLabel("n value", { exact: true }).fill("2");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.locator(".place")).toContainText("game 1,");
  await page.getByLabel("n value", { exact: true }).blur();
  await page.keyboard.press(" ");
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();
});

test("a broken save shows its line while the last good one plays on", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  bench.write("mine.rhai", MINE.replace("holes", "holse"));
  await expect(page.getByRole("alert")).toContainText(/mine.rhai:2:20[^]*did you mean `holes`[^]*mine@1 plays on/);
  await expectToFitItsWidth(page);
  await expect(page.locator(".place")).not.toHaveText(await page.locator(".place").textContent());
  await page.getByLabel("wells value").fill("-2");
  await bench.click("Write to script");
  await expect(page.locator(".sliders")).toContainText("has a mistake; mend that first");
  bench.write("mine.rhai", MINE.replace("-4", "-5"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(readout(page.locator(".stage"), "version")).toHaveText("2");
});

test("an edit of the game's own file takes effect from the next game", async ({ bench, page }) => {
  const game = limit => `const SEATS = 1; fn start() { #{ total: 0 } } fn payoff(state, seat) { state.total }
    fn moves(state) { if state.total < ${limit} { [1] } else { [] } } fn play(state, move) { state.total += 1; state }`;
  bench.write("count.game.rhai", game(2));
  bench.write("mine.rhai", 'const GAME = "count"; const WEIGHTS = #{ move: 1 };');
  await bench.open("mine.rhai");
  await page.getByLabel("speed").selectOption("3");
  await page.getByLabel("move value").fill("7");
  await expect(readout(page.locator(".stage"), "mean")).toHaveText("2");
  bench.write("count.game.rhai", game(3));
  await expect(readout(page.locator(".stage"), "mean")).toHaveText("3");
  await page.reload();
  await expect(page.getByLabel("move value")).toHaveValue("7");
});

test("a page that is loaded again has lost nothing", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  await bench.goTo(3);
  await page.getByLabel("holes value").fill("-1");
  await bench.click("Edit this position");
  await expect(page.locator("textarea")).toHaveValue(/[A-Z]/);
  await page.getByLabel("queue").fill("I");
  await expect(moves(page).first()).toContainText(/I (flat|upright)/);
  const board = await page.getByLabel("board", { exact: true }).and(page.locator("textarea")).inputValue();

  await page.reload();
  await expect(page.getByLabel("queue")).toHaveValue("I");
  await expect(page.locator("textarea")).toHaveValue(board);
  await expect(page.getByLabel("holes value")).toHaveValue("-1");
  await goToTab(page, "Games");
  await expect(page.locator(".place")).toHaveText("game 1, move 4");
  await expect(page.getByLabel("speed")).toHaveValue("2");
});

test("a board is pasted, as a fumen too, or drawn", async ({ bench, page }) => {
  await bench.open("mine.rhai", "#position");
  await page.getByLabel("queue").fill("I");
  await page.locator("textarea").fill("v115@RhF8DeF8NeAgH");
  await expect(moves(page).first()).toContainText("I flat x6-9 y0");
  await page.locator("textarea").fill("##?#######");
  await expect(page.getByRole("alert")).toContainText("`?` is not a cell");
  await expectToFitItsWidth(page);

  await bench.click("Clear");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.mouse.move(...(await bench.cell(".well", 4, 19)));
  await page.mouse.down();
  await page.mouse.move(...(await bench.cell(".well", 9, 19)), { steps: 12 });
  await page.mouse.up();
  await expect(page.locator("textarea")).toHaveValue("....XXXXXX");
  await expect(moves(page).first()).toContainText("I flat x0-3 y0");
});

test("tiles are drawn, and a game that is a script is set up by its moves", async ({ bench, page }) => {
  await bench.open("greedy", "#position");
  await bench.click("Clear");
  await bench.click("64");
  for (const row of [0, 1]) await page.mouse.click(...(await bench.cell(".tiles", 0, row)));
  await expect(page.locator("textarea")).toHaveValue(/^64 0 0 0\n64 0 0 0\n0/);
  await expect(moves(page).first()).toContainText("up");
  await bench.stop();

  await bench.open("connoisseur", "#position");
  await page.locator("textarea").fill("1 7 1 7");
  await expect(page.locator(".stage .scene")).toHaveAttribute("aria-label", /O[^O]+O/);
  await bench.touch(0, 0);
  await expect(page.locator("textarea")).toHaveValue("1 7 1 7 1");
  await expect(moves(page).first().locator("span.label")).toHaveText("1");
});

test("the ladder rates each save against the one before", async ({ bench, page }) => {
  await bench.open("mine.rhai dt10 --rule height=6", "#ladder");
  await bench.click("Start the ladder");
  await expect(page.getByRole("table")).toContainText("mine@1");
  bench.write("mine.rhai", MINE.replace("-4", "40"));
  await expect(page.getByRole("row", { name: /mine@2/ })).toContainText("▼ worse");
  await expectToFitItsWidth(page);
  await bench.click("Stop the ladder");
  await expect(page.getByRole("status")).toContainText("stopped");
});

test("a policy's curve is a rating, and each move shows its prior", async ({ bench, page }) => {
  const model = 'const MODEL = #{ file: "p", inputs: ["cells"], policy: true, hidden: [16], playouts: 8 };';
  bench.write("mine.rhai", `const GAME = "connect4"; const SEARCH = #{ playouts: 20 }; ${model}`);
  await bench.open("mine.rhai", "#training");
  await page.getByLabel("minutes").fill("100");
  await bench.click("Train");
  await expect(page.locator(".learned")).toContainText("Elo above the untrained network");
  await bench.click("Stop and save");
  await expect(page.getByText("The games take up each save")).toBeVisible();
  await goToTab(page, "Position");
  await page.locator("textarea").fill("4 4");
  await expect(moves(page).first()).toContainText(/prior \d+\.\d%/);
});

test("a model is trained from nothing, with its curve, and the games take it up", async ({ bench, page }) => {
  const model = 'const MODEL = #{ file: "t.safetensors", tuples: [[0, 1, 2]] };';
  bench.write("mine.rhai", `const GAME = "2048"; const WEIGHTS = #{ gained: 1 }; ${model}`);
  await bench.open("mine.rhai", "#training");
  await expect(page.getByText("There is no t.safetensors yet")).toBeVisible();
  await page.getByLabel("minutes").fill("100");
  await bench.click("Train");
  await expect(page.locator(".chart .curve")).toHaveAttribute("points", /( \d+,\d+){5}/);
  await bench.click("Stop and save");
  await expect(page.getByRole("button", { name: "Train", exact: true })).toBeEnabled();
  await expect(page.getByText("The games take up each save")).toBeVisible();
  await expect(page.getByRole("img", { name: "learning curve" })).toBeVisible();
  await expectToFitItsWidth(page);
  await goToTab(page, "Games");
  await expect(readout(page.locator(".stage"), "version")).not.toHaveText("1");
});
