// A decision meets what Seawall or a colleague has done meanwhile.

import { region, row, test } from "./desk.ts";
import { button, confirm, expect, headline } from "./stage.ts";

test("a process that goes on retrying while the reason is typed is cancelled", async ({
  page,
  startMock,
  startSeawall,
}) => {
  const sms = await startMock({ status: 503 });
  const seawall = await startSeawall(`
    flows.notice = { vendors = ["sms"], safe_to_repeat = true, retry = { first = "300ms", max = "300ms" } }
    [vendors.sms]
    base_url = "${sms.url}"
    breaker = { consecutive = 1000, min_calls = 1000 }
    submit = { method = "POST", path = "/send" }
  `);
  const { id } = await (await seawall.api("app")).submit({ flow: "notice", input: {} });
  await sms.waitFor(2);
  await seawall.signIn(page, "operator", "kim");
  await page.goto(`${seawall.url}/processes/${id}`);
  await button(page, "Cancel").click();
  await sms.waitFor(sms.requests.length + 3);
  await confirm(page, "Cancel process", "No longer wanted");
  await expect(headline(page)).toContainText("Cancelled");
});

test("the priority dialog shows a colleague's standing order, which returns", async ({ page, stage }) => {
  await stage.operator.put("/flows/notice/priority", { vendors: ["beta", "alpha"], reason: "Alpha sends twice" });
  await stage.visit("/flows/notice");
  const dialog = page.getByRole("dialog");
  await button(page, "Switch priority").click();
  await expect(dialog).toContainText(/This replaces beta → alpha, set by robot.*Alpha sends twice/);
  await page.getByLabel("How long").selectOption("For 1 hour");
  await expect(dialog).toContainText(/When the time is up, the order returns to beta → alpha, set by robot/);
  await confirm(page, "Put alpha first", "Beta is slow");
  await expect(page.locator(".override")).toContainText(/Order set by kim.*Then: beta → alpha, set by robot/s);

  await button(page, "Restore order").click();
  await expect(dialog).toContainText("returns to beta → alpha, set by robot");
  await confirm(page, "Restore order", "Beta is back");
  await expect(page.locator(".override")).toContainText(/Order set by robot.*Alpha sends twice/);

  await stage.visit("/audit?actor=kim");
  await expect(row(page, "Beta is slow")).toContainText(/alpha, beta, until \d+ \w+ \d{4}, \d\d:\d\d/);

  await stage.operator.put("/vendors/alpha/pool", { core: 1, max: 2, reason: "Their limit" });
  await stage.visit("/vendors/alpha");
  await button(page, "Resize pool").click();
  await expect(dialog).toContainText(/This ends the size set by robot.*Their limit/);
});

test("a bulk job leaves a colleague's review alone, and groups its skips", async ({ page, desk }) => {
  const ids = await desk.reviews("doc-1", "doc-2", "doc-3", "doc-4");
  await desk.operator.put(`/processes/${ids[0]}/claim`, {});
  for (const id of ids.slice(2)) await desk.operator.post(`/processes/${id}/cancel`, { reason: "Twice", force: true });
  await desk.enter(page, "kim", "operator", "/processes");
  await page.getByLabel("Select this page").check();
  await button(page, "Retry").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(
    /skipped: 3, with 1 that colleagues.*2 × It is already cancelled.*1 × robot has taken it/s,
  );
  await dialog.getByRole("checkbox").check();
  await confirm(page, "Start the job", "The checker is back");

  await expect(headline(page)).toContainText(/Completed.*1 done, 3 skipped/);
  const groups = region(page, "Skips by reason").locator("tbody tr");
  await expect(groups).toHaveText([/2 processes.*already cancelled/, /1 process.*robot has taken it for review/]);
  await row(page, "1 process").getByRole("link").click();
  await expect(region(page, "Skipped").locator("tbody tr")).toHaveText([/doc-1/]);
});
