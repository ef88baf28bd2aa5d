// A person plays against a script.

import { expect } from "@playwright/test";

import { expectToFitItsWidth, goToTab, readout } from "./reader.js";
import { example, test } from "./workbench.js";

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
  const board = page.locator(".stage .scene");
  const hasDiscs = count => expect(board).toHaveAttribute("aria-label", new RegExp(`^([^XO]*[XO]){${count}}[^XO]*$`));
  await yourMove(page);
  await bench.touch(6, 2);
  await expect(readout(own(page), "last move")).toHaveText("7");
  await hasDiscs(2);
  await page.keyboard.press("1");
  await hasDiscs(4);
  await bench.click("step back");
  await hasDiscs(2);
  await bench.click("step back");
  await hasDiscs(0);
  await bench.touch(0, 2);
  await yourMove(page);
  await hasDiscs(2);
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".pad .marked")).toHaveText("2");
  await bench.click("2");
  await expect(readout(own(page), "last move")).toHaveText("2");
  await expect(readout(own(page), "moves")).toHaveText("2");
  await expectToFitItsWidth(page);
});

test("a game with only `draw` has discs for its X and O, which can be clicked", async ({ bench, page }) => {
  await bench.open(`--rules ${example("noughts.game.rhai")}`);
  await yourMove(page);
  await page.mouse.click(...(await bench.cell(".marks", 1, 1)));
  await expect(readout(own(page), "last move")).toHaveText("4");
  await expect(page.locator(".stage circle.first")).toHaveCount(1);
});

test("each name has its colour, and a person has one seat", async ({ bench, page }) => {
  await bench.open(`human ${example("imaginer.rhai")}`);
  await page.reload();
  await expect(page.locator(".seat h3")).toHaveText(["you", "imaginer", "imaginer"]);
  await expect(own(page).getByRole("img", { name: "red" })).toBeVisible();
  await expect(page.locator(".scene text", { hasText: /[♣♦♥♠]/ })).toHaveCount(6);
  await bench.touch(0, 4.8);
  await expect(readout(own(page), "moves")).toHaveText("1");
});

test("an illegal click says so", async ({ bench, page }) => {
  await bench.open("human random_disc");
  await expect(page.locator(".legal circle")).toHaveCount(4);
  await bench.touch(0, 0);
  await expect(page.locator(".turn")).toContainText("no legal move");
  await bench.touch(3, 2);
  await expect(readout(own(page), "last move")).toHaveText("d3");
  await yourMove(page);
});

test("a double click is one move, the buttons stay in place, and a check is called one", async ({ bench, page }) => {
  await bench.open("human caller");
  const named = name => page.getByRole("button", { name, exact: true });
  const place = (await named("call").boundingBox()).x;
  await named("call").dblclick({ delay: 200 });
  await expect(named("check")).toBeEnabled();
  await expect(readout(own(page), "moves")).toHaveText("1");
  expect((await named("check").boundingBox()).x).toBeCloseTo(place, 0);
  await expect(page.locator(".scene")).toContainText("before the flop: call, check");
});

test("hold'em steps by hand", async ({ bench, page }) => {
  await bench.open("caller raiser");
  await page.getByLabel("speed").selectOption("-3");
  await bench.click("Pause");
  const table = page.locator(".scene").first();
  for (const [step, hand] of [["next", 2], ["next", 3], ["previous", 2]]) {
    await bench.click(`${step} hand`);
    await expect(table).toContainText(`hand ${hand} of 100`);
  }
  await expect(table).toContainText(/(caller|raiser) won \d+ last hand|split pot/);
});

test("keys play after a click on a tab", async ({ bench, page }) => {
  await bench.open("--rules guideline");
  for (const tab of ["Ladder", "Games"]) await goToTab(page, tab);
  await page.keyboard.press(" ");
  await expect(readout(own(page), "pieces")).toHaveText("1");
});

test("a person is asked before their game is abandoned", async ({ bench, page }) => {
  await bench.open("human centrist");
  await bench.click("4");
  await expect(readout(own(page), "moves")).toHaveText("1");
  await page.keyboard.press("n");
  await bench.click("Keep playing");
  await page.getByLabel("players").focus();
  await page.keyboard.press("ArrowDown");
  await bench.click("Start");
  await bench.click("Keep playing");
  await expect(page.getByLabel("players")).toHaveValue("0");
  await expect(readout(own(page), "moves")).toHaveText("1");
  await bench.click("Next game");
  await page.getByRole("dialog").getByRole("button", { name: "Next game" }).click();
  await expect(page.locator(".place")).toContainText("game 2");
});

test("the buttons of 2048 leave the score in view", async ({ bench, page }) => {
  await bench.open("--rules standard");
  const [score, pad] = [await readout(own(page), "score").boundingBox(), await page.locator(".play").boundingBox()];
  expect(pad.y >= score.y + score.height || pad.y + pad.height <= score.y).toBe(true);
});

test("a timed game counts down", async ({ bench, page }) => {
  await bench.open("human dt10 --rules ppt");
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".turn")).toHaveText(/^Starting in [123]…$/);
  await yourMove(page);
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
  await expect(page.locator(".stage")).toContainText("Q♥︎");
  await bench.click("step back");
  await expect(page.locator(".turn")).toContainText("gone back");
  await page.request.post(bench.address.replace("/?", "/request?"), { data: { games: { do: "examine" } } });
  await expect(page.getByRole("log")).toContainText("what you may not know");
  const heard = await page.evaluate(() => window.heard);
  expect(heard).toContain("Ah");
  expect(heard).not.toMatch(/7c|7d|9s|secret[_ ]p/);
  await expectToFitItsWidth(page);
});
