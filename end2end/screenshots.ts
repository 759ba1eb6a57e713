import { fileURLToPath } from "node:url";
import { button, expect, row, test } from "./tests/stage.ts";

const CHART_FILL_MS = 70_000;

test("the pictures in the docs", async ({ page, startDemo }) => {
  const take = async (name: string, height: number): Promise<void> => {
    await page.setViewportSize({ width: 1360, height });
    await page.mouse.move(0, 0);
    await page.screenshot({ path: fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url)) });
  };
  const demo = await startDemo();
  const api = await demo.api();
  // A visitor's first change ends the script, whose other mishaps would be in the picture too.
  await api.put("/demo/vendors/quickwing-sms", { mode: "down" });
  await demo.signIn(page);
  await page.goto(demo.url);

  // An outage, a recovery and a second outage give the charts something to show.
  const vendor = row(page, "quickwing-sms");
  await expect(vendor).toContainText("Stopped");
  await api.put("/demo/vendors/quickwing-sms", { mode: "healthy" });
  await expect(vendor).toContainText("Healthy");
  await page.waitForTimeout(CHART_FILL_MS);
  await api.put("/demo/vendors/quickwing-sms", { mode: "down" });
  await expect(vendor).toContainText("Stopped");
  await take("overview", 1040);

  await page.goto(`${demo.url}/flows/document-check`);
  await button(page, "Switch priority").first().click();
  await button(page, "10% to owlglass-id").click();
  await page.getByLabel("How long").selectOption("For 1 hour");
  await page.getByLabel("Reason").fill("Trying Owlglass on real documents");
  await take("dialog", 680);
  await page.keyboard.press("Escape");

  await page.goto(`${demo.url}/processes?flow=sanctions-check&state=succeeded`);
  await page.locator("tbody a").first().click();
  await expect(page.getByRole("region", { name: "The whole case" })).toBeVisible();
  await take("process", 800);

  await page.goto(`${demo.url}/reviews`);
  await page.getByRole("row").filter({ hasText: "suspect" }).getByRole("link").first().click();
  await button(page, "Take it").click();
  await expect(page.getByRole("img", { name: "The file front" })).toBeVisible();
  await expect(page.getByRole("region", { name: "The result" })).toBeVisible();
  await take("review", 800);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${demo.url}/vendors/quickwing-sms`);
  await expect(page.getByRole("region", { name: "Calls" })).toBeVisible();
  await take("vendor", 900);
});
