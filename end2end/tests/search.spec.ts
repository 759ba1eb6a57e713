import type { Page } from "@playwright/test";
import { region, row, test, title } from "./desk.ts";
import { button, expect } from "./stage.ts";

async function search(page: Page, text: string): Promise<void> {
  await page.getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
}

/** Holds back the search box's requests. The function that it gives lets them go, and waits for the answer. */
async function slowSearch(page: Page): Promise<() => Promise<void>> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const asked = /\/api\/v1\/processes\?q=.*limit=/;
  await page.route(asked, (route) => released.then(() => route.continue()), { times: 1 });
  return async () => {
    const answered = page.waitForResponse(asked);
    release();
    await (await answered).finished();
    // The page has acted on the answer by the time that a later request is back.
    await page.evaluate(() => fetch("/healthz").then((response) => response.text()));
  };
}

test("a loose match is listed as such, and only a sure one opens", async ({ page, desk }) => {
  await desk.notice("ORD-1001", { to: "+821055501234", name: "José Núñez" });
  await desk.notice("00001234567", { to: "+821077770000", name: "Kim Min-jun" });
  await desk.enter(page, "kim", "operator", "/");

  await search(page, "00000234567");
  await expect(page.getByText("No process matches")).toBeVisible();
  for (const text of ["1234", "ORD1001", "jose nunez"]) {
    await search(page, text);
    await expect(page.locator(".notice")).toContainText(new RegExp(`No exact match.*“${text}”`));
    await expect(page.locator("tbody tr")).toHaveText([/ORD-1001.*Loose match.*José Núñez/]);
    await expect(page.getByRole("checkbox")).toHaveCount(0);
  }

  await desk.notice("1234", { name: "A stranger" });
  await search(page, "1234");
  await expect(page.locator(".notice")).toContainText("Other processes have a number that ends in “1234”");
  await expect(page.locator("tbody tr")).toHaveText([/A stranger/]);
  await expect(page.getByRole("checkbox")).toHaveCount(2);
  await page.getByRole("link", { name: "Show loose matches" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/1234Customer A stranger/, /ORD-1001Loose match/]);
  await search(page, "#1234");
  await expect(title(page)).toHaveText("1234");
});

test("rows tell two customers of one name apart, and a copy from its original", async ({ page, desk }) => {
  const reference = (end: string) => `shop-seoul-2026-12-31-order-00000000000000000000${end}`;
  const first = await desk.notice(reference("17"), { name: "김민준" });
  await desk.notice(reference("18"), { name: "김민준" });
  await desk.operator.post(`/processes/${first}/send-again`, { reason: "It never came" });
  await desk.enter(page, "vera", "viewer", "/");
  await search(page, "김민준");

  await expect(page.locator("tbody tr")).toHaveText([/17Sent-again copyCustomer 김민준/, /18Customer/, /17Customer/]);
  for (const width of [1280, 375]) {
    await page.setViewportSize({ width, height: 800 });
    const cell = row(page, reference("18")).getByRole("cell").first();
    const [room, link] = [await cell.boundingBox(), await cell.getByRole("link").boundingBox()];
    expect(room && link && link.x + link.width <= room.x + room.width, `whole at ${width} px`).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }

  await page.setViewportSize({ width: 1280, height: 800 });
  await page.getByRole("link", { name: reference("18") }).click();
  const related = region(page, "Related");
  await expect(related.locator("tbody tr")).toHaveText([/17Sent-again copyCustomer 김민준/, /17Customer/]);
  const [panel, fields] = [await related.boundingBox(), await related.locator(".row-fields").first().boundingBox()];
  expect(panel && fields && fields.x + fields.width <= panel.x + panel.width, "inside its panel").toBe(true);
});

test("a slow search says that it works, and is dropped by whoever moves on", async ({ page, desk }) => {
  await desk.notice("order-7");
  await desk.notice("order-8");
  await desk.enter(page, "kim", "operator", "/");
  const searching = page.getByRole("search").getByText("Searching…");

  let answer = await slowSearch(page);
  await search(page, "order-7");
  await expect(searching).toBeVisible();
  await page.getByRole("navigation").getByRole("link", { name: "Audit log" }).click();
  await expect(searching).toBeHidden();
  await answer();
  await expect(title(page)).toHaveText("Audit log");

  answer = await slowSearch(page);
  await search(page, "order-7");
  await expect(searching).toBeVisible();
  await answer();
  await expect(title(page)).toHaveText("order-7");
  await expect(searching).toBeHidden();

  answer = await slowSearch(page);
  await search(page, "order-8");
  await button(page, "Send again").click();
  await answer();
  await expect(searching).toBeHidden();
  await expect(title(page)).toHaveText("order-7");
  await expect(page.getByRole("dialog")).toBeVisible();
});
