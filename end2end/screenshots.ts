import { fileURLToPath } from "node:url";
import { button, expect, row, test } from "./tests/stage.ts";

test("the pictures in the docs", async ({ page, startDemo }) => {
  const take = async (name: string, height: number): Promise<void> => {
    await page.setViewportSize({ width: 1360, height });
    await page.mouse.move(0, 0);
    await page.screenshot({ path: fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url)) });
  };
  const demo = await startDemo();
  await demo.signIn(page);
  await page.goto(demo.url);

  // The script's outage, a recovery and a second outage give the charts something to show.
  const vendor = row(page, "quickwing-sms");
  const api = await demo.api();
  await expect(vendor).toContainText("Stopped");
  await expect(vendor).toContainText("Closed");
  await api.put("/demo/vendors/inkproof-id", { mode: "healthy" });
  await expect(vendor).toContainText("Healthy");
  await api.put("/demo/vendors/quickwing-sms", { mode: "down" });
  await expect(vendor).toContainText("Stopped");
  await take("overview", 900);

  await page.goto(`${demo.url}/flows/order-notice`);
  await button(page, "Switch priority").first().click();
  await page.getByLabel("Reason").fill("Quickwing keeps going down");
  await take("dialog", 720);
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
