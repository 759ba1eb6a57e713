import type { Page } from "@playwright/test";
import { button, cell, confirm, expect, headline, row, stat, test } from "./stage.ts";

const NOTICE = "/flows/notice";

function succeeded(page: Page) {
  return stat(page, "Succeeded");
}

test("a breaker opens, is tested and closes without a reload, whatever the browser's clock", async ({
  page,
  stage,
}) => {
  await page.clock.setSystemTime(Date.now() - 3_600_000);
  await stage.visit("/");
  const alpha = row(page, "alpha");
  await expect(alpha).toContainText("Untested");

  stage.alpha.answer({ status: 503 });
  await Promise.all([1, 2, 3, 4].map((n) => stage.submit("notice", `order-${n}`)));
  await expect(alpha).toContainText(/Stopped.*Open · next test in [1-5] s/);
  await expect(row(page, "notice")).toContainText(/Degraded.*beta, for alpha/);
  await expect(page.getByRole("region", { name: "Needs attention" })).toContainText("alpha");
  await expect(cell(alpha, "Errors")).toHaveText("100%");
  await expect(cell(row(page, "notice"), "Success")).toHaveText("100%");

  stage.alpha.answer({ status: 200 });
  await expect(alpha).toContainText(/Testing.*Half-open/);
  await stage.submit("notice", "order-5");
  await expect(alpha).toContainText(/Healthy.*Closed/);
  await expect(alpha.getByRole("img", { name: "The breaker was open 1 time" })).toBeVisible();
});

test("a page says when it is stale, and recovers by itself", async ({ page, stage }) => {
  await stage.visit("/");
  await expect(page.getByRole("banner")).toContainText("Live");

  await stage.seawall.kill();
  await expect(page.getByRole("banner")).toContainText(/Stale.*shows how things stood at \d\d:\d\d:\d\d/);
  await page.getByRole("link", { name: "Processes" }).click();
  await expect(page.getByRole("alert")).toContainText("Seawall cannot be reached");

  await stage.seawall.start();
  await expect(page.getByText("No processes yet")).toBeVisible();
  await expect(page.getByRole("banner")).not.toContainText("Stale");
  await stage.submit("notice", "order-1");
  await expect(page.getByRole("row", { name: "order-1" })).toContainText("Succeeded");
});

test("eight tabs share one stream, so Cancel works after twenty navigations", async ({ page, context, stage }) => {
  const id = await stage.processIn("retrying", "order-1");
  await stage.visit(NOTICE);
  const tabs: Page[] = [];
  for (let opened = 1; opened < 8; opened++) {
    const tab = await context.newPage();
    await tab.goto(stage.seawall.url + NOTICE);
    await expect(succeeded(tab)).toHaveText("0");
    tabs.push(tab);
  }
  const last = tabs[tabs.length - 1];
  for (let turn = 0; turn < 20; turn++) {
    const name = ["Stuck", "Vendors", "Audit log", "Processes"][turn % 4];
    await last.getByRole("navigation").getByRole("link", { name }).click();
    await expect(last.getByRole("heading", { level: 1 })).toHaveText(name);
  }
  await last.getByRole("link", { name: "order-1" }).click();
  await button(last, "Cancel").click();
  await confirm(last, "Cancel process", "From the eighth tab");
  await stage.operator.waitForState(id, "cancelled");

  // The first tab has held the stream so far.
  await page.close();
  await stage.submit("notice", "order-2");
  for (const tab of tabs.slice(0, -1)) await expect(succeeded(tab)).toHaveText("1");
});

test("another tab takes over the stream from one that the browser has frozen", async ({ page, context, stage }) => {
  await stage.visit(NOTICE);
  const other = await context.newPage();
  await other.goto(stage.seawall.url + NOTICE);
  await expect(succeeded(other)).toHaveText("0");

  const devtools = await context.newCDPSession(page);
  await devtools.send("Debugger.enable");
  const frozen = new Promise((resolve) => devtools.once("Debugger.paused", resolve));
  await devtools.send("Debugger.pause");
  await frozen;
  await stage.submit("notice", "order-1");
  await expect(succeeded(other)).toHaveText("1");

  await devtools.send("Debugger.resume");
  await stage.submit("notice", "order-2");
  for (const tab of [page, other]) await expect(succeeded(tab)).toHaveText("2");
});

test("a tab in the background hands the stream on, and catches up when it returns", async ({
  page,
  context,
  stage,
}) => {
  // A headless browser shows every tab, so the test says which is hidden.
  const setHidden = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, value);
  await stage.visit(NOTICE);
  const other = await context.newPage();
  await other.goto(stage.seawall.url + NOTICE);
  await expect(succeeded(other)).toHaveText("0");

  await setHidden(true);
  await stage.submit("notice", "order-1");
  await expect(succeeded(other)).toHaveText("1");
  await expect(succeeded(page)).toHaveText("0");
  await setHidden(false);
  await expect(succeeded(page)).toHaveText("1");
});

test("updates keep typed text, focus and a selection", async ({ page, stage }) => {
  const id = await stage.processIn("retrying", "order-1");
  await stage.visit(NOTICE);
  await page.getByRole("searchbox").fill("half a refer");
  await stage.submit("notice", "order-2");
  await expect(succeeded(page)).toHaveText("1");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await expect(page.getByRole("searchbox")).toHaveValue("half a refer");

  await stage.visit(`/processes/${id}`);
  await page.getByText(id, { exact: true }).selectText();
  await stage.operator.post(`/processes/${id}/cancel`, { reason: "Duplicate" });
  await expect(headline(page)).toContainText("Cancelled");
  expect(await page.evaluate(() => String(getSelection()))).toBe(id);
});

test("a list holds still under the pointer, says so, and catches up afterwards", async ({ page, stage }) => {
  const id = await stage.processIn("retrying", "order-1");
  await stage.visit("/processes");
  const rows = page.locator("tbody tr");
  await rows.hover();

  await stage.processIn("succeeded", "order-2");
  await stage.operator.post(`/processes/${id}/cancel`, { reason: "Duplicate" });
  await expect(page.getByText("Holding still")).toBeVisible();
  await expect(rows).toHaveText([/order-1.*Cancelled/]);

  await page.mouse.move(0, 0);
  await expect(rows).toHaveText([/order-2/, /order-1/]);
});
