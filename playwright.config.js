import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const onPath = name => process.env.PATH.split(delimiter).map(folder => join(folder, name)).find(existsSync);
const chromium = { launchOptions: { executablePath: process.env.CHROMIUM ?? onPath("chromium") } };
// This channel drives an ordinary Firefox, by WebDriver BiDi, in place of Playwright's own patched build. It needs
// a recent one: Debian's Firefox ESR 140 lacks commands that Playwright sends, and Playwright 1.65 sends one that even
// Firefox 157 lacks, which is why `package.json` pins its version.
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: process.env.FIREFOX },
};
const desktop = { viewport: { width: 1280, height: 800 } };

export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./tests/browser/tournaments.js",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "dot",
  projects: [
    { name: "desktop", use: { ...chromium, ...desktop } },
    { name: "phone", use: { ...chromium, viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true } },
    ...(process.env.FIREFOX ? [{ name: "firefox", use: { ...firefox, ...desktop } }] : []),
  ],
});
