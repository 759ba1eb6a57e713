// Reports and the audit log say what is so, and what they lack, on screen and on paper.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { button, expect, headline, stat, test } from "./stage.ts";

test.use({ timezoneId: "Asia/Seoul" });

function config(url: string, vendors: string[], top = ""): string {
  const vendor = (name: string): string => `
[vendors.${name}]
base_url = "${url}/${name}"
breaker = { consecutive = 1, open_for = "200ms", probes = 1 }
submit = { method = "POST", path = "/send" }`;
  return `${top}
[flows.notice]
vendors = ${JSON.stringify(vendors)}
safe_to_repeat = true
retry = { first = "50ms" }
${vendors.map(vendor).join("")}
`;
}

test("a flow whose work is all rejected in time is no good news on the SLA page", async ({ page, stage }) => {
  stage.alpha.answer({ status: 400 });
  for (let n = 0; n < 12; n++) await stage.operator.waitForState(await stage.submit("notice", `bad-${n}`), "failed");
  await stage.visit("/sla?flow=notice");
  await expect(headline(page)).toHaveText("FailingIn notice, 12 processes failed, out of 12 that finished.");
  await expect(page.locator(".stat").filter({ hasText: /^(On time|Failed)/ })).toHaveText([
    "On time100%",
    "Failed100%",
  ]);
  await expect(page.getByRole("main")).not.toContainText("On target");
  await stat(page, "Failed").getByRole("link").click();
  await expect(page.locator("tbody tr")).toHaveCount(12);

  await stage.visit("/vendors/alpha?period=1h");
  await page.emulateMedia({ media: "print" });
  await expect(page.getByText("It rejected 12 calls.")).toBeVisible();
});

test("the audit log shows references, and on paper says its filters, its dates and what is missing", async ({
  page,
  stage,
}) => {
  const id = await stage.processIn("succeeded", "ORD-7");
  for (let n = 0; n < 51; n++) await stage.operator.post(`/processes/${id}/republish`, { reason: `Time ${n}` });
  await stage.visit("/audit?actor=ROBOT&target=ord-7");
  await expect(page.getByRole("link", { name: "ORD-7" })).toHaveCount(50);
  const missing = page.getByText("Incomplete: this is one page");
  await expect(missing).toBeHidden();

  await page.emulateMedia({ media: "print" });
  await expect(missing).toBeVisible();
  await expect(page.getByText("Only the entries that match Who: ROBOT · Target: ord-7")).toBeVisible();
  const time = page.locator("tbody time").first();
  expect(await time.evaluate((time) => getComputedStyle(time, "::after").content)).toMatch(/\d{4}, .* GMT\+9/);
  await page.goto(`${stage.seawall.url}/audit?action=add_user`);
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await expect(missing).toHaveCount(0);
});

test("a day's history shows a short outage and dates, prints under its range, and outlives its vendor", async ({
  page,
  startMock,
  startSeawall,
}) => {
  const vendor = await startMock(() => ({ status: vendor.requests.length > 1 ? 200 : 503 }));
  const seawall = await startSeawall(config(vendor.url, ["alpha"], `retention = "1s"`));
  const app = await seawall.api("app");
  await app.submit({ flow: "notice", input: {} });
  await vendor.waitFor(2);
  await seawall.signIn(page, "viewer");
  await page.goto(`${seawall.url}/vendors/alpha?period=24h`);
  await expect(page.getByRole("region", { name: "Events" })).toContainText("Recovered");
  const chart = page.locator(".chart").first();
  await expect(chart.locator(".mark")).toHaveClass([/bad/]);
  const overTheBars = chart.locator("path.bars ~ path.outage");
  expect((await overTheBars.boundingBox())?.width).toBeGreaterThan(3);
  await expect(chart.locator(".x-axis span").first()).toHaveText(/^\d\d:00\s\d+ [A-Z][a-z]{2}$/);
  await expect(page.getByText("The export of this range is incomplete")).toBeVisible();

  await page.emulateMedia({ media: "print" });
  await expect(headline(page)).toBeHidden();
  await expect(page.getByRole("heading", { name: /^History, .* \(Asia\/Seoul\)$/ })).toBeVisible();
  await expect(page.getByText(/in 1 outage\. 2 calls, of which 50%/)).toBeVisible();
  await page.emulateMedia({ media: "screen" });

  await page.goto("about:blank");
  await seawall.stop();
  const file = join(seawall.folder, "seawall.toml");
  const [listen] = (await readFile(file, "utf8")).split("\n");
  await writeFile(file, config(vendor.url, ["beta"], listen));
  await seawall.start();
  await page.goto(`${seawall.url}/flows/notice`);
  await page.getByRole("link", { name: "alpha (removed)" }).click();
  await expect(page.getByRole("main")).toContainText("removed from the config");
  await expect(stat(page, "Calls")).toHaveText("2");
  await expect(button(page, "Pause")).toHaveCount(0);
  await page.goto(`${seawall.url}/vendors/gamma`);
  await expect(page.getByRole("main")).toContainText("No vendor has this name");
});
