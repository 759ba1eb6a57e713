import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { button, expect, type Stage, test } from "./stage.ts";

/** Gives every page something to show, and calls `inspect` on each page and kind of dialog. */
async function tour(page: Page, stage: Stage, inspect: (where: string) => Promise<void>): Promise<void> {
  await page.goto(stage.seawall.url);
  await expect(button(page, "Sign in")).toBeVisible();
  await inspect("sign-in");

  const review = await stage.processIn("review", `payment-${"0123456789".repeat(8)}`);
  await stage.submit("patient", "received", { order_key: "key", input: { fail: true } });
  await stage.submit("notice", "ready", { order_key: "key" });
  await stage.processIn("succeeded", "order-1");
  await stage.processIn("waiting", "passport-1");
  await stage.operator.post("/vendors/scanner/pause", { reason: "Contract dispute" });
  await stage.operator.put("/flows/notice/priority", { vendors: ["beta", "alpha"], reason: "Cheaper" });

  const stops: [path: string, shows: string, opens?: string][] = [
    ["/", "order set by robot"],
    ["/stuck", "received"],
    ["/processes?open=true", "passport-1"],
    [`/processes/${review}`, "Ask the vendor", "Retry"],
    ["/line?key=key", "ready"],
    ["/vendors", "Contract dispute"],
    ["/vendors/scanner", "By callback", "Resize pool"],
    ["/flows/notice", "Cheaper", "Switch priority"],
    ["/audit", "Cheaper"],
    ["/nowhere", "There is no page"],
  ];
  for (const [path, shows, opens] of stops) {
    await stage.visit(path);
    await expect(page.getByRole("main")).toContainText(shows);
    await inspect(path);
    if (!opens) continue;
    await button(page, opens).last().click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await inspect(`${path}, ${opens}`);
  }
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe reports nothing on any page in the ${colorScheme} theme`, async ({ page, stage }) => {
    await page.emulateMedia({ colorScheme });
    await tour(page, stage, async (where) => {
      // The default mode opens a second tab for each page, in order to look into frames. There are none.
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`);
      expect.soft(found, where).toEqual([]);
    });
  });
}

test("no page scrolls sideways on a phone", async ({ page, stage }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await tour(page, stage, async (where) => {
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), where).toBeLessThanOrEqual(360);
  });
});

test("a first visit is within 500 kB also with gzip, which is all that plain HTTP gets", async ({ page, stage }) => {
  const urls = new Set<string>();
  page.on("request", (request) => urls.add(request.url()));
  await page.goto(stage.seawall.url);
  await expect(button(page, "Sign in")).toBeVisible();

  let bytes = 0;
  for (const url of urls) {
    expect(url).toContain(stage.seawall.url);
    const reply = await fetch(url, { headers: { "accept-encoding": "gzip" } });
    bytes += Number(reply.headers.get("content-length") ?? Number.NaN);
  }
  expect(bytes).toBeLessThanOrEqual(500_000);
});

test("the theme follows the system until it is switched, and the choice is kept", async ({ page, stage }) => {
  const [light, dark] = ["rgb(244, 246, 248)", "rgb(14, 21, 28)"];
  await page.emulateMedia({ colorScheme: "dark" });
  await stage.visit("/");
  await expect(page.locator("body")).toHaveCSS("background-color", dark);

  await button(page, "Switch between light and dark").click();
  await stage.visit("/audit");
  await expect(page.locator("body")).toHaveCSS("background-color", light);
  await button(page, "Switch between light and dark").click();
  await expect(page.locator("body")).toHaveCSS("background-color", dark);
});

test("a process can be found and cancelled with the keyboard alone", async ({ page, stage }) => {
  const id = await stage.processIn("retrying", "order-1");
  await stage.visit("/");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toBeFocused();

  await page.keyboard.type("/order-1\n");
  await expect(button(page, "Cancel")).toBeVisible();
  for (const _stop of ["Retry", "Cancel"]) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Cancel")).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("No longer wanted");
  await page.keyboard.press("Control+Enter");
  await stage.operator.waitForState(id, "cancelled");
});
