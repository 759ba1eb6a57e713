import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { defineConfig } from "@playwright/test";

const finder = fileURLToPath(new URL("../scripts/find-chromium", import.meta.url));
const chromium = execFileSync(finder, { encoding: "utf8" }).trim();

export default defineConfig({
  // Every test starts its own server, so none depends on another.
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  // Generous, so that a busy machine fails no test. A passing test never waits this long.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  projects: [
    {
      name: "browser",
      testDir: "tests",
      use: {
        browserName: "chromium",
        viewport: { width: 1280, height: 800 },
        actionTimeout: 30_000,
        screenshot: "only-on-failure",
        launchOptions: {
          executablePath: chromium || undefined,
          // Playwright itself turns off the rest of Chromium's background traffic.
          args: ["--disable-gpu", "--disable-quic"],
        },
      },
    },
    { name: "firefox", testDir: "firefox" },
    { name: "interop", testDir: "interop" },
  ],
});
