// A page that fails its test on any console error, dialog or request to a network.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

export const test = base.extend({
  page: async ({ page }, use) => {
    const troubles = [];
    page.on("console", message => ["error", "warning"].includes(message.type()) && troubles.push(message.text()));
    page.on("pageerror", error => troubles.push(error.stack));
    page.on("dialog", dialog => troubles.push(`a dialog: ${dialog.message()}`));
    page.on("request", request => /^(file|data):/.test(request.url()) || troubles.push(request.url()));
    await use(page);
    expect(troubles).toEqual([]);
  },
});

export async function open(page, kind, hash = "") {
  await page.goto(pathToFileURL(join(process.env.REPORTS, kind, "report.html")) + hash);
  await expect(page.locator("header nav a").first()).toBeVisible();
}

export function journal(kind) {
  const lines = readFileSync(join(process.env.REPORTS, kind, "games.jsonl"), "utf8")
    .trim()
    .split("\n");
  return lines.map(line => JSON.parse(line));
}

export async function expectToFitItsWidth(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, page.url()).toBeLessThanOrEqual(page.viewportSize().width);
}

export async function expectToBeAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  expect(grave.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), page.url()).toEqual([]);
}

export async function goToTab(page, name) {
  const tab = page.getByRole("navigation", { name: "Views" }).getByRole("link", { name, exact: true });
  await tab.click();
  await expect(tab).toHaveAttribute("aria-current", "page");
}

export function readout(seat, label) {
  return seat.locator(`dt:text-is("${label}") + dd`);
}

/** The texts of a table's rows, without its head. */
export function rowsOf(page, label) {
  const rows = page.getByRole("table", { name: label, exact: true }).locator("tbody tr");
  return rows.evaluateAll(all => all.map(row => [...row.cells].map(cell => cell.textContent)));
}
