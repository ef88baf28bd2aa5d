import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const onPath = process.env.PATH.split(delimiter).map(folder => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);

export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./tests/browser/tournaments.js",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "dot",
  use: { launchOptions: { executablePath } },
  projects: [
    { name: "desktop", use: { viewport: { width: 1280, height: 800 } } },
    { name: "phone", use: { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true } },
  ],
});
