// The dashboard in a stock Firefox. Playwright drives only its own build, so Puppeteer does, over WebDriver BiDi.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { launch, type Page } from "puppeteer-core";
import { test as base, expect } from "../support/fixtures.ts";
import { blueShare, pdf } from "../tests/specimens.ts";

const finder = fileURLToPath(new URL("../../scripts/find-firefox", import.meta.url));

const test = base.extend<{ firefox: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  firefox: async ({}, use) => {
    const executablePath = execFileSync(finder, { encoding: "utf8" }).trim();
    expect(executablePath, "Firefox, which `scripts/install browser` installs").not.toBe("");
    const defaultViewport = { width: 1280, height: 800 };
    // With no names and no proxy, its background services reach nobody.
    const extraPrefsFirefox = { "network.dns.disabled": true, "network.proxy.type": 0 };
    const options = { executablePath, defaultViewport, extraPrefsFirefox, timeout: 90_000 };
    const browser = await launch({ browser: "firefox", ...options });
    await use(await browser.newPage());
    await browser.close();
  },
});

test("Firefox signs in, follows live changes and gives a verdict", async ({ firefox, startMock, startSeawall }) => {
  const checker = await startMock({ status: 500 });
  const seawall = await startSeawall(`
    [flows.check]
    vendors = ["checker"]
    safe_to_repeat = false
    verdicts = [{ label = "Forged", state = "succeeded" }]

    [vendors.checker]
    base_url = "${checker.url}"
    submit = { method = "POST", path = "/check" }
  `);
  const [app, kim] = [await seawall.api("app"), await seawall.addUser("kim", "operator")];
  const errors: unknown[] = [];
  firefox.on("pageerror", (error) => errors.push(error));
  const text = (selector: string): Promise<string> =>
    firefox.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);

  await firefox.goto(seawall.url);
  await firefox.locator("input[autocomplete=username]").fill(kim.username);
  await firefox.type("input[type=password]", `${kim.password}\n`);
  await firefox.locator("main a[href='/flows/check']").click();
  await expect.poll(() => text("h1")).toContain("check");

  // The count comes by the live stream, and the row by polling.
  await firefox.goto(`${seawall.url}/reviews`);
  await expect.poll(() => text("main")).toContain("Nothing to review");
  const { id } = await app.submit({ flow: "check", reference: "doc-1", input: {} });
  await expect.poll(() => text("main")).toContain("1 process waits for a person");
  await firefox.locator(`main a[href='/processes/${id}']`).click();
  await firefox.locator("button.verdict").click();
  await firefox.waitForSelector("dialog[open] input:focus");
  // Firefox presses buttons and submits forms at other moments of a keystroke than Chromium does.
  for (const key of ["Enter", "Tab", "Tab", " ", "Enter"] as const) await firefox.keyboard.press(key);
  await firefox.waitForSelector("dialog .confirm:focus");
  expect(await text("dialog")).toContain("That key does not confirm");

  await firefox.locator("dialog input").fill("Glued photo");
  await firefox.keyboard.down("Control");
  await firefox.keyboard.press("Enter");
  await expect.poll(() => text(".headline")).toContain("Verdict: Forged");
  expect(await text("main")).toContain("Glued photo");
  expect(errors).toEqual([]);
});

test("Firefox shows a PDF in the page, though its response is sandboxed", async ({
  firefox,
  startMock,
  startSeawall,
}) => {
  const checker = await startMock({ status: 500 });
  const seawall = await startSeawall(`
    [flows.check]
    vendors = ["checker"]
    safe_to_repeat = false

    [vendors.checker]
    base_url = "${checker.url}"
    submit = { method = "POST", path = "/check" }
  `);
  const [app, kim] = [await seawall.api("app"), await seawall.addUser("kim", "operator")];
  const { id } = await app.upload({ flow: "check", input: {} }, { bill: pdf() });
  await app.waitForState(id, "review");
  await firefox.goto(`${seawall.url}/processes/${id}`);
  await firefox.locator("input[autocomplete=username]").fill(kim.username);
  await firefox.type("input[type=password]", `${kim.password}\n`);
  await firefox.locator(".document button").click();
  const blue = async () => firefox.evaluate(blueShare, await firefox.screenshot({ encoding: "base64" }));
  await expect.poll(blue).toBeGreaterThan(0.2);
});
