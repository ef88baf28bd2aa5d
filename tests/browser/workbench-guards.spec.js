// Who may use the workbench, what it makes of users' text, and what happens when its server is out of reach.

import { once } from "node:events";
import { createServer } from "node:http";

import { expect } from "@playwright/test";

import { goToTab } from "./reader.js";
import { MINE, test } from "./workbench.js";

test("the page is refused without its token, and under another name", async ({ bench, page }) => {
  await bench.start("mine.rhai");
  for (const address of [bench.address.split("?")[0], `${bench.address}0`]) {
    expect((await page.goto(address)).status()).toBe(403);
    await expect(page.locator("body")).toContainText("the token is missing or wrong");
  }
  expect((await page.request.get(bench.address, { headers: { host: "elsewhere.invalid" } })).status()).toBe(403);
});

test("another site can neither steer it nor frame it, even with the token", async ({ bench, page, context }) => {
  await bench.open("mine.rhai");
  const site = createServer((_, response) => response.end(`<!doctype html><iframe src="${bench.address}"></iframe>`));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const other = await context.newPage();
  await other.goto(`http://127.0.0.1:${site.address().port}/`);
  await expect(other.frameLocator("iframe").getByRole("navigation")).toHaveCount(0);

  const address = bench.address.replace("/?", "/request?");
  const answer = other.waitForResponse(address);
  const body = JSON.stringify({ games: { do: "pause" } });
  await other.evaluate(([address, body]) => fetch(address, { method: "POST", mode: "no-cors", body }), [address, body]);
  expect((await answer).status()).toBe(403);
  await other.close();
  site.close();
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
});

test("a request past the limit is refused, and the page says so", async ({ bench, page }) => {
  await bench.open("mine.rhai", "#position");
  await page.locator("textarea").fill(".".repeat(1 << 20));
  await expect(page.getByRole("alert")).toContainText("That was refused");
  await page.locator("textarea").fill("#########.");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("whatever a script says stays text", async ({ bench, page }) => {
  const rude = "<img src=x onerror=alert(1)>";
  const script = `${MINE}const PLOTS = #{ "${rude}": #{ holes: -3 } }; const PARAMS = #{ "${rude}": 1 };
    fn plot(turn, w) { print("${rude}" + w["${rude}"]); "${rude}" }`;
  bench.write("&lt;b&gt;.rhai", script);
  await bench.open("&lt;b&gt;.rhai mine.rhai");
  for (const part of [".stage", ".summary", ".sliders", ".log"]) await expect(page.locator(part)).toContainText(rude);
  await expect(page.locator(".stage h3").first()).toHaveText("&lt;b&gt;");
  bench.write("&lt;b&gt;.rhai", `${script} ${rude}`);
  await expect(page.getByRole("alert")).toContainText(rude);
  await goToTab(page, "Position");
  await page.locator("textarea").fill(rude);
  await expect(page.locator(".form .mistake")).toContainText(rude);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a lost connection is shown, and mends itself", async ({ bench, page }) => {
  await bench.open("mine.rhai");
  bench.server.kill("SIGSTOP");
  try {
    await expect(page.getByRole("alert")).toContainText("The connection is lost");
  } finally {
    bench.server.kill("SIGCONT");
  }
  await expect(page.getByRole("alert")).toHaveCount(0);
  await bench.click("Pause");
  await expect(page.getByRole("button", { name: "Play", exact: true })).toBeVisible();

  await bench.stop();
  await expect(page.getByRole("alert")).toContainText("The connection is lost");
  await bench.start(`mine.rhai --port ${new URL(bench.address).port}`);
  await expect(page.getByRole("alert")).toContainText("has a new address");
});

test("sixteen pages in one browser all follow the games, and each can steer them", async ({ bench, page, context }) => {
  test.slow();
  await bench.open("mine.rhai");
  await bench.click("Pause");
  const others = [];
  for (let count = 1; count < 16; count++) {
    others.push(await context.newPage());
    await others.at(-1).goto(bench.address);
    await expect(others.at(-1).locator("main .view")).toBeVisible();
  }
  // The first reads the feed, until another has to.
  await page.close();
  await others.at(-1).getByRole("button", { name: "Next game" }).click();
  for (const other of others) await expect(other.locator(".place")).toContainText("game 2");
});
