// Shares, scheduled and expired work, and replay in bulk.

import { region } from "./desk.ts";
import { button, confirm, expect, headline, row, stat, test } from "./stage.ts";

test("a share is set for an hour in a few clicks, and shows what each vendor really gets", async ({ page, stage }) => {
  await stage.visit("/flows/notice");
  await button(page, "Switch priority").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "10% to beta").click();
  await expect(dialog).toContainText("New work goes 90% to alpha, 10% to beta.");
  await dialog.getByLabel("Share of alpha").fill("95");
  await expect(dialog).toContainText("The shares add up to 105%");
  await dialog.getByLabel("Share of alpha").fill("");
  await dialog.getByLabel("How long").selectOption("For 1 hour");
  await confirm(page, "Set these shares", "Trying beta");

  const vendors = region(page, "Vendors in priority");
  await expect(vendors).toContainText(/Takes 90% of new work.*Takes 10% of new work.*until .*\d\d: Trying beta/s);
  await stage.operator.post("/vendors/alpha/pause", { reason: "Maintenance" });
  await expect(vendors).toContainText(/Passed over for now \(planned: 90%\).*Takes 100% of new work for now/s);
  await stage.operator.post("/vendors/alpha/resume", { reason: "Done" });

  await button(page, "Switch priority").click();
  await expect(dialog.getByLabel("Share of beta")).toHaveValue("10");
  await button(dialog, "All to alpha").click();
  await expect(dialog).toContainText("This ends the share of 10% that beta has now.");
  await button(dialog, "Go back").click();
  await stage.visit("/");
  await expect(row(page, "notice")).toContainText("90% alpha, 10% beta");
});

test("switching away from a bad vendor ends its share and keeps another's", async ({
  page,
  startMock,
  startSeawall,
}) => {
  const mock = await startMock(({ path }) => ({ status: path === "/bad" ? 400 : 200 }));
  const vendor = (name: string) => `[vendors.${name}]\nbase_url = "${mock.url}"\nsubmit = { path = "/${name}" }`;
  const seawall = await startSeawall(`[flows.notice]
vendors = ["main", "bad", "trial"]
safe_to_repeat = true
split = { bad = 70, trial = 10 }
${["main", "bad", "trial"].map(vendor).join("\n")}`);
  const [app, operator] = [await seawall.api("app"), await seawall.api("operator")];
  await Promise.all(Array.from({ length: 60 }, () => app.submit({ flow: "notice", input: {} })));
  await mock.waitFor(60);
  await seawall.signIn(page, "operator", "kim");
  await page.goto(`${seawall.url}/vendors/bad`);
  const sent = mock.requests.filter(({ path }) => path === "/bad").length;
  await expect(region(page, "Shares of new work")).toContainText(`(${sent} of the latest 60)`);

  await button(headline(page), "Switch priority").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/90% to main, 10% to trial.*ends the share of 70% that bad has/s);
  await confirm(page, "Set these shares", "It rejects everything");
  expect((await operator.get("/overview")).flows[0].split).toEqual({ trial: 10 });
  await page.goto(`${seawall.url}/flows/notice`);
  await button(page, "Restore order").click();
  await expect(dialog).toContainText("(70% to bad, 20% to main, 10% to trial), as the config says");
});

test("scheduled and expired work say so, and scheduled work is not queued", async ({ page, stage }) => {
  await stage.operator.post("/vendors/narrow/pause", { reason: "Maintenance" });
  await stage.submit("rush", "stale", { expires_at: new Date(Date.now() + 4000) });
  await stage.submit("rush", "tomorrow", { not_before: new Date(Date.now() + 86_400_000) });
  await stage.submit("rush", "today");
  await stage.visit("/flows/rush");
  await expect(stat(page, "Failed")).toHaveText("1");
  await expect(stat(page, "Queued")).toHaveText("1");

  const rows = page.locator("tbody tr");
  await page.getByRole("link", { name: "1 more is scheduled for later" }).click();
  await expect(rows).toHaveText([/tomorrow.*Scheduled.*Goes out at \d+ \w+ \d\d:\d\d/]);
  await page.getByLabel("State").selectOption("Queued");
  await expect(rows).toHaveText([/today/]);
  await page.getByLabel("State").selectOption("Expired");
  await expect(rows).toHaveText([/stale.*Expired at \d\d:\d\d:\d\d, never sent/]);
  await page.getByRole("link", { name: "stale" }).click();
  await expect(headline(page)).toContainText(/^Expired.*It expired at \d\d:\d\d:\d\d/s);
});

test("all that ended like one process are sent again, with force", async ({ page, stage }) => {
  const end = async (reference: string, state: string) =>
    (await stage.operator.waitForState(await stage.submit("payment", reference), state)).id;
  stage.bank.answer({ status: 400 });
  const [first, second] = [await end("pay-1", "failed"), await end("pay-2", "failed")];
  stage.bank.answer({ status: 500 });
  const other = await end("pay-3", "review");
  await stage.operator.post(`/processes/${other}/resolve`, { state: "failed", reason: "Refunded", force: true });
  stage.bank.answer({});
  await stage.operator.post(`/processes/${second}/send-again`, { reason: "By hand", force: true });

  await stage.visit(`/processes/${first}`);
  await page.getByRole("link", { name: "See all that ended like this" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/pay-2/, /pay-1/]);
  await page.getByLabel("Select this page").check();
  await button(page, "Select all matches").click();
  await button(page, "Send again").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/Send 2 processes again\?.*Reason: “.*Would be skipped: 1.*Need force[^:]*: 1/s);
  await dialog.getByLabel("not safe to repeat").check();
  await confirm(page, "Start the job", "The rule was wrong");
  await expect(headline(page)).toContainText(/Completed.*1 done, 1 skipped/);
  await stage.bank.waitFor(5);
});
