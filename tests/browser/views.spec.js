import { expect } from "@playwright/test";

import { expectToFitItsWidth, goToTab, journal, open, rowsOf, test } from "./reader.js";
import { HOSTILE_NAMES, HOSTILE_TITLE, KINDS, plotwright } from "./tournaments.js";

const standingsOf = kind => JSON.parse(plotwright(`report ${kind} --json`));

for (const kind of KINDS) {
  test(`every view of ${kind} opens and fits`, async ({ page }) => {
    await open(page, kind);
    const headline = kind === "solo" ? /^Mean score/ : standingsOf(kind).verdict.headline;
    await expect(page.locator("main h2").first()).toHaveText(headline);
    await expect(page.locator(".verdict")).toBeInViewport();
    await page.getByRole("table", { name: "standings" }).getByRole("link").first().click();
    await expect(page.locator(".chart")).toHaveCount(2);
    await expectToFitItsWidth(page);

    for (const name of await page.locator("header nav a").allTextContents()) {
      await goToTab(page, name);
      await expect(page.getByText("no such page")).toHaveCount(0);
      await expectToFitItsWidth(page);
    }
    if (kind !== "solo") {
      await goToTab(page, "Crosstable");
      await page.locator(".cross td a").first().click();
      await expect(page.locator("main h2")).toContainText(" against ");
      await expectToFitItsWidth(page);
    }
    await page.getByRole("link", { name: "▶ game" }).first().click();
    const start = await page.locator(".seats").innerHTML();
    await page.getByRole("button", { name: "Play" }).click();
    await expect.poll(() => page.locator(".seats").innerHTML()).not.toBe(start);
    await page.getByRole("button", { name: "End" }).click();
    await expect(page.locator(".seat h3 em").first()).toBeVisible();
    await expect(page.locator(".board").first()).toBeVisible();
    await expectToFitItsWidth(page);
  });
}

test("the crosstable agrees with the journal, and each pairing can show a win for each side", async ({ page }) => {
  const { standings } = standingsOf("round_robin");
  const games = journal("round_robin");
  for (const { name, against } of standings) {
    for (const [rival, { wins, draws, losses }] of Object.entries(against)) {
      await open(page, "round_robin", "#/crosstable");
      await page.getByRole("link", { name: `${name} against ${rival}:` }).click();
      await expect(page.locator("main")).toContainText(`${name} won ${wins}, drew ${draws} and lost ${losses}`);
      expect(await rowsOf(page, "games")).toHaveLength(4);
      const watch = page.getByRole("link", { name: `Watch a win for ${name}` });
      await expect(watch).toHaveCount(Math.min(wins, 1));
      if (wins === 0) continue;
      await watch.click();
      const number = Number(page.url().split("/").at(-1));
      const places = games.find(game => game.game === number).sides.map(side => [side.name, side.place]);
      expect(Object.fromEntries(places)).toEqual({ [name]: 1, [rival]: 2 });
    }
  }
});

test("a view's address can be shared, and Back and reload return to it", async ({ page }) => {
  await open(page, "gauntlet");
  await goToTab(page, "Crosstable");
  await page.getByRole("link", { name: "dt10 against bcts:" }).click();
  await page.getByRole("link", { name: "▶ game" }).first().click();
  for (let step = 0; step < 3; step++) await page.getByRole("button", { name: "step forward" }).click();
  const seats = await page.locator(".seats").innerHTML();
  await page.reload();
  await expect(page.locator(".place")).toHaveText(/^move 3 of/);
  expect(await page.locator(".seats").innerHTML()).toBe(seats);
  await page.goBack();
  await expect(page).toHaveTitle(/^dt10 against bcts/);
  await page.goBack();
  await expect(page.getByRole("table", { name: "crosstable" })).toBeVisible();
  for (const hash of ["#/pairing/nobody/dt10", "#/constructor", "#/%E0%A4", "#/game/x", "#/rounds"]) {
    await open(page, "gauntlet", hash);
    await expect(page.getByText("no such page")).toBeVisible();
  }
});

test("the keyboard alone gets from the overview to the end of a game", async ({ page }) => {
  const tabTo = async target => {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 12; presses++) {
      if (await target.evaluate(element => element === document.activeElement)) break;
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await open(page, "gauntlet");
  await tabTo(page.getByRole("link", { name: "Crosstable" }));
  await page.keyboard.press("Enter");
  await tabTo(page.locator(".cross td a").first());
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".cross th a").first()).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("link", { name: "▶ game" }).first());
  await page.keyboard.press("Enter");
  await expect(page.locator(".place")).toHaveText(/^move 0 of/);
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".place")).toHaveText(/^move 9 of/);
  await page.keyboard.press(" ");
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await page.keyboard.press("End");
  await expect(page.locator(".place")).toHaveText(/^move (\d+) of \1$/);
});

test("a knockout shows its bracket, and a Swiss its rounds", async ({ page }) => {
  await open(page, "knockout", "#/rounds");
  await expect(page.locator(".bracket h3")).toHaveText(["Quarter-finals", "Semi-finals", "Final"]);
  await expect(page.locator(".bracket li", { hasText: "bye" })).toHaveCount(3);
  await expect(page.locator(".winner").last()).toContainText(`✓ ${standingsOf("knockout").standings[0].name}`);
  await page.locator(".bracket a").last().click();
  expect(await rowsOf(page, "games")).toHaveLength(2);

  await open(page, "swiss", "#/rounds");
  await expect(page.locator("main h3")).toHaveCount(4);
  const [first, , bye] = await rowsOf(page, "Round 1");
  const met = journal("swiss").filter(({ game }) => [1, 3, 5, 7].includes(game));
  const halves = met.reduce((sum, { sides }) => sum + 1 + sides[1].place - sides[0].place, 0);
  expect(first[1].split(" – ")[0]).toBe(halves === 1 ? "½" : `${halves >> 1}${halves % 2 ? "½" : ""}`);
  expect([first[0], first[2], ...bye]).toEqual(["dellacherie (0)", "bcts (0)", "random_drop (0)", "4", "bye"]);
});

test("2048 shows the tiles reached, stats get columns, and a column sorts", async ({ page }) => {
  await open(page, "race", "#/figures");
  const best = standingsOf("race").standings[0];
  const tiles = await page.getByRole("table", { name: "Tiles reached" }).locator("thead th").allTextContents();
  const [row] = await rowsOf(page, "Tiles reached");
  for (const [tile, share] of Object.entries(best.tiles_reached)) {
    expect(row[tiles.indexOf(tile)]).toBe(`${Math.round(100 * share)}%`);
  }
  expect(Object.keys(best.tiles_reached).length).toBeGreaterThan(1);
  await expect(page.getByRole("table", { name: "Stats" }).locator("th, td")).toHaveText([
    "entrant",
    "room",
    /counter/,
    "7",
  ]);

  await goToTab(page, "Overview");
  await page.getByRole("button", { name: "lost" }).click();
  const lost = (await rowsOf(page, "standings")).map(cells => Number(cells[6]));
  expect(lost).toEqual(
    standingsOf("race")
      .standings.map(entrant => entrant.losses)
      .sort((a, b) => b - a),
  );
});

test("a large field can be searched, and its sample says how to see the rest", async ({ page }) => {
  await open(page, "crowd");
  expect(await rowsOf(page, "left out")).toEqual([["absent", expect.stringContaining("only notes.txt")]]);
  await page.getByRole("searchbox").fill("PUPIL75");
  expect(await rowsOf(page, "standings")).toHaveLength(1);

  const { standings } = standingsOf("crowd");
  await goToTab(page, "Crosstable");
  await page.getByRole("link", { name: "41–75" }).last().click();
  await page.getByRole("link", { name: `${standings[20].name} against ${standings[70].name}:` }).click();
  await expect(page.locator(".sample")).toContainText("plays back 0 of the 2 games");
  await page.getByRole("table", { name: "games" }).getByRole("link").first().click();
  await expect(page.getByText("no room to play this game back")).toBeVisible();
  const command = await page.locator(".sample code").textContent();
  expect(plotwright(command.replace("plotwright ", ""))).toContain(standings[70].name);
});

test("hostile names and titles stay text", async ({ page }) => {
  const expectText = async (...texts) => {
    for (const text of texts) await expect(page.locator("main")).toContainText(text);
    await expect(page.locator("img, b, header script, main script")).toHaveCount(0);
  };
  await open(page, "hostile");
  await expect(page).toHaveTitle(HOSTILE_TITLE);
  await expect(page.locator("h1")).toHaveText(HOSTILE_TITLE);
  await expectText(...HOSTILE_NAMES, "<b>late", "<b>fault");
  await goToTab(page, "Figures");
  await expectText("<b>plot", "<b>stat");
  await goToTab(page, "Rounds");
  await expectText(...HOSTILE_NAMES);
  await goToTab(page, "Crosstable");
  await page.getByRole("link", { name: `${HOSTILE_NAMES[0]} against ${HOSTILE_NAMES[1]}:` }).click();
  await page.reload();
  await page.getByRole("link", { name: "▶ game" }).first().click();
  await expectText("<b>plot", "<b>fault", HOSTILE_NAMES[0], HOSTILE_NAMES[1]);
});

test("a sweep is plotted against each varied key, and against cost", async ({ page }) => {
  await open(page, "sweep");
  for (const key of ["width", "depth"]) {
    await expect(page.getByRole("img", { name: `dt10, by ${key}: strength, with 95% intervals` })).toBeVisible();
    await expect(page.getByRole("img", { name: `dt10, by ${key}: strength against cost` })).toBeVisible();
  }
  await expect(page.locator(".sweep svg").first().locator("circle")).toHaveCount(6);
});
