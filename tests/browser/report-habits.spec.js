// What a reader expects of any page: that Back goes back, that names can be read, and that it is accessible.

import { expect } from "@playwright/test";

import { expectToBeAccessible, expectToFitItsWidth, open, rowsOf, test } from "./reader.js";

test("Back returns to the search, the order and the place that were left", async ({ page }) => {
  await open(page, "crowd");
  await page.getByRole("searchbox").fill("pupil ");
  await page.getByRole("button", { name: "entrant" }).first().click();
  await page.getByRole("button", { name: "won" }).click();
  const rows = await rowsOf(page, "standings");
  expect(rows).toHaveLength(75);
  const link = page.getByRole("table", { name: "standings" }).getByRole("link").nth(50);
  await link.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await link.click();
  await expect(page.getByRole("heading", { name: /number/ })).toBeVisible();
  await page.evaluate(() => history.back());
  await expect(page.getByRole("searchbox")).toHaveValue("pupil ");
  await expect(page.locator("[aria-sort]")).toHaveText("won");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeCloseTo(top, -1);
});

test("a game that was never played is said not to exist", async ({ page }) => {
  await open(page, "connect4", "#/game/99999");
  await expect(page.locator(".notice")).toHaveText("There is no game 99,999. The last is game 10.");
});

test("entrants who are level share a place", async ({ page }) => {
  await open(page, "twins");
  await expect(page.getByRole("table", { name: "standings" }).locator(".rank")).toHaveText(["1=", "1=", "3"]);
});

test("long names and their scores are never cut", async ({ page }) => {
  const views = { "#/rounds": ".bracket a span", "#/": "tbody .name, tbody .name a", "#/game/1": ".seat h3 span" };
  for (const [hash, names] of Object.entries(views)) {
    await open(page, "namesakes", hash);
    await expect(page.locator(names).first()).toBeVisible();
    const isCut = all => all.some(name => name.scrollWidth > name.clientWidth + 1);
    expect(await page.locator(names).evaluateAll(isCut), hash).toBe(false);
    await expectToFitItsWidth(page);
  }
});

const SCREENS = {
  round_robin: ["#/", "#/crosstable", "#/figures", "#/games", "#/entrant/brawler", "#/pairing/brawler/tactician"],
  knockout: ["#/rounds", "#/game/1/40"],
  swiss: ["#/rounds"],
  holdem: ["#/game/1/9"],
  race: ["#/game/1/30"],
};
for (const colorScheme of ["light", "dark"]) {
  test(`no screen of a report has a serious fault of accessibility, in ${colorScheme} colours`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    for (const [kind, hashes] of Object.entries(SCREENS)) {
      for (const hash of hashes) {
        await open(page, kind, hash);
        await expectToBeAccessible(page);
      }
    }
  });
}
