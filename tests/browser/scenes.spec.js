// Scenes: each kind of shape, and each bundled game played to its end.

import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { expectToBeAccessible, expectToFitItsWidth, goToTab, readout } from "./reader.js";
import { test } from "./workbench.js";

const own = page => page.locator(".stage .seat", { hasText: "you" });
const yourMove = page => expect(page.locator(".turn")).toHaveText("Your move.");

test("each kind of shape is drawn and can be clicked, and its text stays text", async ({ bench, page }) => {
  bench.write("shapes.game.rhai", readFileSync("tests/data/shapes.game.rhai"));
  await bench.open("--rules shapes.game.rhai");
  const scene = page.locator(".scene");
  for (const text of ["<b>&amp;</b>", "part 1", "you </svg><img src=x onerror=alert(1)>", "10", "♞", "42", "a"]) {
    await expect(scene.locator("text", { hasText: text }).first()).toBeVisible();
  }
  await expect(page.locator(".stage").locator("b, img")).toHaveCount(0);
  await expect(scene.locator('path[stroke="#123456"]')).toHaveCount(1);
  // A cell, a disc, a piece, a card, a die, a counter, a label, a mark, and then a hexagon.
  const places = [...Array.from({ length: 8 }, (_, column) => [column, 0]), [1.5, 3.866]];
  for (const [move, place] of places.entries()) {
    await yourMove(page);
    await bench.touch(...place);
    await expect(readout(own(page), "last move")).toHaveText(String(move));
  }
  await bench.click("give up");
  await expect(page.locator(".turn")).toContainText("The game is over");
});

test("a chessman is clicked or dragged, and a pawn asks what it becomes", async ({ bench, page }) => {
  bench.write("board.txt", "7k/P7/8/8/8/8/4P3/4K3 w - - 0 1");
  await bench.open("human random_piece --board board.txt");
  await yourMove(page);
  await bench.touch(4, 6);
  await expect(page.locator(".legal circle")).toHaveCount(2);
  await bench.touch(4, 4);
  await expect(readout(own(page), "last move")).toHaveText("e2e4");
  await yourMove(page);
  await expect(page.locator('.scene path[stroke="#37e0ff"]')).toHaveCount(1);
  await page.mouse.move(...(await bench.cell(".scene", 0, 1)));
  await page.mouse.down();
  await page.mouse.move(...(await bench.cell(".scene", 0, 0)), { steps: 3 });
  await expect(page.locator(".scene [transform]")).toContainText("♟");
  await page.mouse.up();
  await page.getByRole("group", { name: "Which of these moves?" }).getByRole("button", { name: /^a7a8r/ }).click();
  await expect(readout(own(page), "last move")).toHaveText("a7a8r");
});

test("Black sees the board from its own side, and Position takes moves on a scene", async ({ bench, page }) => {
  await bench.open("random_piece human");
  await yourMove(page);
  await bench.touch(3, 6);
  await bench.touch(3, 4);
  await expect(readout(own(page), "last move")).toHaveText("e7e5");
  await goToTab(page, "Position");
  await expect(page.locator(".legal rect")).toHaveCount(10);
  await bench.touch(6, 7);
  await bench.touch(5, 5);
  await expect(page.locator("textarea")).toHaveValue("g1f3");
});

const GAMES = {
  connect4: "centrist",
  chess: "woodpusher --board mate.txt",
  reversi: "random_disc",
  hex: "pathfinder --rule size=5",
  kuhn: "honest",
  leduc: "sensible",
  holdem: "prudent --rule hands=3",
  dilemma: "tit_for_tat --rule rounds=12",
  tron: "surveyor --rule size=6",
};
for (const [game, rival] of Object.entries(GAMES)) {
  test(`${game} is played to its end by keyboard, and is accessible`, async ({ bench, page }) => {
    bench.write("mate.txt", "7k/8/8/8/8/1r6/r7/7K w - - 0 1");
    await bench.open(`human ${rival}`);
    await page.getByLabel("speed").selectOption("8");
    await yourMove(page);
    await expectToBeAccessible(page);
    const status = page.locator(".turn");
    const moves = readout(own(page), "moves");
    while ((await status.textContent()) === "Your move.") {
      const before = await moves.textContent();
      await page.keyboard.press(" ");
      await expect(moves).not.toHaveText(before);
      await expect(status).toHaveText(/^Your move|^The game is over/);
    }
    await expect(status).toContainText(/The game is over: (you won|you lost|a draw)/);
    await expect(page.locator(".scene")).toBeVisible();
    await expectToFitItsWidth(page);
  });
}
