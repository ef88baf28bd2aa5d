// The keys, the focus and the loose ends of the edit loop.

import { expect } from "@playwright/test";

import { expectToBeAccessible, goToTab } from "./reader.js";
import { test } from "./workbench.js";

const place = page => page.locator(".place");
const focused = page => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

test("the timeline steps past a rival's moves, after a click or with the focus", async ({ bench, page }) => {
  await bench.open("centrist random_column");
  await page.getByLabel("speed").selectOption("-1");
  await expect(place(page)).toContainText(/move [567]/);
  await page.getByLabel("timeline").click({ position: { x: 3, y: 10 } });
  await expect(place(page)).toHaveText("game 1, move 1");
  await page.keyboard.press("ArrowRight");
  await expect(place(page)).toHaveText("game 1, move 3");
  await page.getByLabel("timeline").focus();
  await page.keyboard.press("ArrowRight");
  await expect(place(page)).toHaveText("game 1, move 5");
});

test("Tab passes the list of moves in one stop, and buttons keep the focus", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  await page.locator(".moves button").first().focus();
  const before = await place(page).textContent();
  await expect(place(page)).not.toHaveText(before);
  await expect(page.locator(".moves button:focus")).toHaveCount(1);
  await bench.click("Pause");
  await expect(page.locator(".moves button").nth(8)).toBeAttached();
  await page.getByLabel("whose reasons").focus();
  let tabs = 0;
  for (; !/ value$/.test(await focused(page)); tabs++) await page.keyboard.press("Tab");
  expect(tabs).toBeLessThan(12);
  await page.keyboard.type("1");
  await page.getByRole("button", { name: "Reset" }).focus();
  await expect(page.getByRole("button", { name: "Reset" })).toBeEnabled();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Reset" })).toBeDisabled();
  expect(await focused(page)).toBe("Reset");
});

test("the log forgets the results of games that are played again", async ({ bench, page }) => {
  await bench.open("random_column centrist --games 2");
  await page.getByLabel("speed").selectOption("8");
  await expect(page.getByRole("log")).toContainText("game 2:");
  await bench.click("Earlier game");
  await expect(place(page)).toContainText("game 1");
  await bench.click("step back");
  await page.getByLabel("speed").selectOption("-3");
  await bench.click("Play on from here");
  await expect(page.getByRole("log")).not.toContainText("game 2:");
});

test("a forfeit's banner goes when a slider cures it, and any banner can be dismissed", async ({ bench, page }) => {
  const hook = 'fn plot(turn, w) { if turn.move_number > w.last { throw "too late"; } }';
  bench.write("mine.rhai", `const EXTENDS = "dellacherie"; const PARAMS = #{ last: 40 }; ${hook}`);
  await bench.open("mine.rhai --games 1");
  await page.getByLabel("speed").selectOption("6");
  await expect(page.locator(".banner")).toContainText("too late");
  await page.getByLabel("last value").fill("1000");
  await expect(page.locator(".banner")).toHaveCount(0);
  bench.write("mine.rhai", "const EXTENDS = ;");
  await bench.click("dismiss");
  await expect(page.locator(".banner")).toHaveCount(0);
});

test("a slider's box keeps its keys and refuses a bad number whole", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  const [box, slider] = [page.getByLabel("holes value"), page.getByRole("slider", { name: "holes", exact: true })];
  await box.fill("");
  await page.keyboard.type("n p");
  await expect(box).toHaveValue("n p");
  await box.fill("-2,5");
  await expect(slider).toHaveValue("-2.5");
  await page.keyboard.type("00");
  await expect(slider).toHaveValue("-4");
  await expect(box).toHaveAttribute("aria-invalid", "true");
  await expect(place(page)).toContainText("game 1");
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await slider.click();
  const value = await slider.inputValue();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("button", { name: /^Play/ }).first()).toBeVisible();
  await expect(slider).toHaveValue(value);
});

test("a pasted quiz has its own pieces, after a cell was drawn", async ({ bench, page }) => {
  await bench.open("mine.rhai", "#position");
  await expect(page.locator(".stage .well")).toBeVisible();
  await page.mouse.click(...(await bench.cell(".well", 0, 5)));
  await expect(page.getByLabel("queue")).not.toHaveValue("");
  await page.locator("textarea").fill("v115@9gI8AeI8AeI8AeI8KeAgWXAFLDmClcJSAVDEHBEooR?BJoAVBPtDCA");
  await expect(page.getByLabel("queue")).toHaveValue("");
  await expect(page.locator(".ranking:not(.stale) .moves .label").first()).toHaveText(/^I/);
});

test("a tab that outlives its server says so, with the sliders that were not written", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  await page.getByRole("slider", { name: "holes", exact: true }).fill("-7");
  await expect(page.getByRole("button", { name: "Reset" })).toBeEnabled();
  const { port } = new URL(bench.address);
  await bench.stop();
  await expect(page.locator(".trouble")).toContainText("not written to mine: holes: -7");
  await bench.start(`mine.rhai --port ${port}`);
  await expect(page.locator(".trouble")).toContainText("has a new address");
  await page.reload();
  await expect(page.getByRole("heading")).toHaveText("This is not the workbench's address");
});

test("a slider is in view together with the board, and with the ranking", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  for (const effect of [".stage .well", ".moves"]) {
    await page.locator(effect).evaluate(element => element.scrollIntoView());
    await expect(page.locator(effect)).toBeInViewport({ ratio: 0.8 });
    await expect(page.locator(".slider [type=range]").first()).toBeInViewport();
  }
});

test("the ladder keeps its best version, after seven saves", async ({ bench, page }) => {
  await bench.open("mine.rhai random_drop --rule height=6 --max-moves 300", "#ladder");
  await bench.click("Start the ladder");
  const row = version => page.getByRole("row", { name: new RegExp(`^mine@${version} [^–]`) });
  for (let version = 1; version < 8; version++) {
    await expect(row(version)).toBeVisible();
    bench.write("mine.rhai", `const GAME = "tetris"; const WEIGHTS = #{ holes: ${version} };`);
  }
  await expect(row(8)).toBeVisible();
  await expect(row(1)).toBeVisible();
  await expect(row(2)).toHaveCount(0);
  await expectToBeAccessible(page);
});

test("training keeps its minutes over a reload, and says what it saved", async ({ bench, page }) => {
  const script = tuples => `const GAME = "2048"; const MODEL = #{ file: "m", tuples: ${tuples} };`;
  bench.write("mine.rhai", script("[[0, 1]]"));
  await bench.open("mine.rhai", "#training");
  await page.getByLabel("minutes").press("ControlOrMeta+a");
  await page.keyboard.type("77");
  await bench.click("Train");
  await expect(page.locator(".learned")).toBeVisible();
  await page.reload();
  await expect(page.getByLabel("minutes")).toHaveValue("77");
  await expectToBeAccessible(page);
  bench.write("mine.rhai", script("[[0, 1, 2]]"));
  await bench.click("Stop and save");
  await expect(page.locator(".learner [role=status]")).toHaveText(/^Saved m.safetensors, after [\d,]+ games/);
  const [games] = (await page.locator(".learner [role=status]").textContent()).match(/[\d,]+ games/);
  await expect(page.locator(".learned")).toContainText(games);
});

for (const colorScheme of ["light", "dark"]) {
  test(`the workbench has no serious fault of accessibility, in ${colorScheme} colours`, async ({ bench, page }) => {
    await page.emulateMedia({ colorScheme });
    await bench.open("mine.rhai brawler --rules battle");
    await bench.click("Pause");
    await expect(page.locator(".ranking:not(.stale) .summary")).toBeVisible();
    await expectToBeAccessible(page);
    await goToTab(page, "Position");
    await expect(page.locator(".ranking:not(.stale) .summary")).toBeVisible();
    await expectToBeAccessible(page);
  });
}
