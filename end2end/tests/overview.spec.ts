import type { Page } from "@playwright/test";
import { test } from "./estate.ts";
import { button, cell, confirm, expect, headline, row } from "./stage.ts";

function troubles(page: Page) {
  return page.getByRole("region", { name: "Needs attention" }).getByRole("listitem");
}

test("with 12 flows and 30 vendors, three different troubles are all inside the first screen", async ({
  page,
  startEstate,
}) => {
  const estate = await startEstate(12, 30);
  await Promise.all(estate.flows.map((flow) => estate.submit(flow, 3)));
  await estate.makeThreeTroubles();
  await page.goto(estate.seawall.url);

  const [rejecting, erring, limited] = ["refund", "order-notice", "voucher"].map((flow) => estate.vendorsOf(flow)[0]);
  await expect(troubles(page)).toHaveText([
    new RegExp(`Failing.*refund is failing.*${rejecting} rejected`),
    new RegExp(`Errors.*${erring} is unreliable.*order-notice`),
    new RegExp(`Backed up.*waiting in voucher, because the rate of ${limited}`),
  ]);
  await expect(headline(page)).toContainText("Work in refund is failing. 2 more things need attention.");
  for (const trouble of await troubles(page).all()) {
    await expect(trouble).toBeInViewport({ ratio: 1 });
    await expect(button(trouble, "Switch priority")).toBeInViewport({ ratio: 1 });
  }

  const rows = page.getByRole("region", { name: "Flows" }).locator("tbody tr");
  await expect(rows).toHaveCount(12);
  await expect(rows).toContainText([
    /refund.*Failing/,
    /voucher.*Backed up/,
    /order-notice.*Degraded/,
    /address-check.*OK/,
  ]);
  await expect(rows.nth(2)).toBeInViewport({ ratio: 1 });
  await expect(cell(row(page, "refund"), "Errors")).toHaveText(/^(9\d(\.\d)?|100)%$/);
  await expect(page.getByRole("region", { name: "Vendors" }).locator("tbody tr")).toHaveCount(30);
  await expect(row(page, estate.vendorsOf("email")[1])).toContainText("Untested");

  const navigation = page.getByRole("navigation");
  for (const name of ["refund Failing", "voucher Backed up", "order-notice Degraded"]) {
    await expect(navigation.getByRole("link", { name })).toBeInViewport({ ratio: 1 });
  }
  await expect(button(navigation, "Sign out")).toBeInViewport({ ratio: 1 });

  await button(troubles(page).first(), "Switch priority").click();
  await confirm(page, `Put ${estate.vendorsOf("refund")[1]} first`, "It rejects everything");
  await estate.submit("refund", 20);
  await page.mouse.move(0, 0);
  await expect(row(page, "refund")).toContainText("OK");
});

test("no row moves under the pointer while troubles come, and all catch up afterwards", async ({
  page,
  startEstate,
}) => {
  const estate = await startEstate(12, 30);
  await estate.submit("email", 1);
  await page.goto(estate.seawall.url);
  const pointed = row(page, "alimtalk");
  await pointed.hover();
  const place = await pointed.boundingBox();

  await estate.makeThreeTroubles();
  for (const flow of ["email", "payout", "push", "receipt"]) {
    await estate.operator.post(`/vendors/${estate.vendorsOf(flow)[0]}/pause`, { reason: "Contract dispute" });
  }
  await expect(troubles(page)).toHaveCount(7);
  await expect(row(page, "refund")).toContainText("Failing");
  expect(await pointed.boundingBox()).toEqual(place);

  await page.mouse.move(0, 0);
  await expect(page.locator(".health tbody tr").first()).toContainText("refund");
  await expect(troubles(page).last()).toBeInViewport({ ratio: 1 });
});

test("with 200 flows the worst come first, the rest are a press away, and Sign out stays in sight", async ({
  page,
  startEstate,
}) => {
  const estate = await startEstate(200, 30);
  const last = estate.flows[199];
  await estate.operator.post(`/vendors/${estate.vendorsOf(last)[0]}/pause`, { reason: "Contract dispute" });
  await page.goto(estate.seawall.url);
  await expect(troubles(page)).toHaveText([/No vendor.*This also affects .* and \d more/]);
  await expect(row(page, last)).toContainText("Down");

  const rows = page.getByRole("region", { name: "Flows" }).locator("tbody tr");
  await expect(rows).toHaveCount(40);
  await button(page, "Show all 200").click();
  await expect(rows).toHaveCount(200);
  await page.getByRole("navigation").getByRole("link").nth(-2).scrollIntoViewIfNeeded();
  await expect(button(page, "Sign out")).toBeInViewport({ ratio: 1 });
});

test("a vendor that hangs is not answering, and is paused from its row", async ({ page, stage }) => {
  stage.narrow.answer("hang");
  for (let n = 0; n < 10; n++) await stage.submit("rush", `order-${n}`);
  await stage.visit("/");
  await expect(troubles(page)).toHaveText([/Not answering.*narrow is not answering/]);
  await expect(button(page, /^Enlarge pool/)).toHaveCount(0);
  await button(troubles(page), "Pause").click();
  await confirm(page, "Pause narrow", "It hangs");
  await expect(headline(page)).toContainText("Work in rush has stopped");
});

test("a flow's page opens with its trouble", async ({ page, stage }) => {
  stage.receiver.answer({ status: 500 });
  await stage.processIn("succeeded", "order-1");
  await stage.visit("/flows/notice");
  await expect(headline(page)).toContainText(/Down.*Your application is not taking the results of notice/);

  stage.receiver.answer({});
  await expect(headline(page)).toContainText("OK");
  await stage.operator.post("/vendors/beta/pause", { reason: "Contract dispute" });
  stage.alpha.answer({ status: 403 });
  await stage.submit("notice", "order-2");
  await expect(headline(page)).toContainText(/Backed up.*waiting in notice, because beta is paused/);
  await button(headline(page), "Resume").click();
  await confirm(page, "Resume beta", "Settled");
  await expect(headline(page)).toContainText("OK");
});

test("a queued process says about when it will be sent", async ({ page, startEstate }) => {
  const estate = await startEstate(12, 12);
  await estate.submit("voucher", 100);
  await page.goto(`${estate.seawall.url}/processes?state=queued`);
  await page.locator("tbody a").first().click();
  await expect(headline(page)).toContainText(/it goes out by itself in about \d/);
});
