import { button, confirm, expect, expectAudited, headline, row, test } from "./stage.ts";

test("cancel stops a process, tells the application, and is audited", async ({ page, stage }) => {
  for (const vendor of ["alpha", "beta"]) await stage.operator.post(`/vendors/${vendor}/pause`, { reason: "hold" });
  const id = await stage.submit("notice", "order-1");
  await stage.visit(`/processes/${id}`);

  await button(page, "Cancel").click();
  const [{ consequence }] = (await stage.operator.get(`/processes/${id}`)).actions;
  await expect(page.getByRole("dialog")).toContainText(consequence);
  await expect(page.getByLabel("Reason")).toBeFocused();
  await button(page, "Cancel process").click();
  await expect(page.getByRole("alert")).toContainText("Give a reason");
  await confirm(page, "Cancel process", "Customer changed their mind");
  await expect(headline(page)).toContainText("Cancelled");

  const [told] = await stage.receiver.waitFor(1);
  expect(told.json).toMatchObject({ type: "process.cancelled", data: { id } });
  await stage.operator.post("/vendors/alpha/resume", { reason: "go" });
  await stage.processIn("succeeded", "order-2");
  expect(stage.alpha.requests.map(({ json }) => json.reference)).toEqual(["order-2"]);
  await expectAudited(page, "kim", "Cancel", id, "Customer changed their mind");
});

test("republish tells the application again, contacts no vendor, and is audited", async ({ page, stage }) => {
  const id = await stage.processIn("succeeded", "order-1");
  await stage.receiver.waitFor(1);
  await stage.visit(`/processes/${id}`);

  await button(page, "Republish").click();
  await confirm(page, "Republish outcome", "Our app lost it");

  const [first, second] = await stage.receiver.waitFor(2);
  expect(second.json).toMatchObject({ type: "process.succeeded", data: { id } });
  expect(second.headers["webhook-id"]).not.toBe(first.headers["webhook-id"]);
  expect(stage.alpha.requests).toHaveLength(1);
  await expectAudited(page, "kim", "Republish", "Our app lost it");
});

test("switching priority moves new work, shows who and until when, and can be undone", async ({ page, stage }) => {
  await stage.visit("/");
  const flow = row(page, "notice");
  await button(flow, "Switch priority").click();
  await page.getByLabel("How long").selectOption("For 1 hour");
  await confirm(page, "Put beta first", "Alpha sends duplicates");

  await expect(flow).toContainText("beta · order set by kim");
  await flow.getByRole("link").click();
  const vendors = page.getByRole("region", { name: "Vendors in priority" });
  await expect(vendors).toContainText(/Order set by kim at .*, until .*\d\d:\d\d:\d\d: Alpha sends duplicates/);
  await expect(vendors.getByRole("listitem").first()).toContainText("beta");
  await stage.processIn("succeeded", "order-1");
  expect([stage.alpha.requests.length, stage.beta.requests.length]).toEqual([0, 1]);

  await button(vendors, "Restore order").click();
  await confirm(page, "Restore order", "Alpha is mended");
  await stage.processIn("succeeded", "order-2");
  expect([stage.alpha.requests.length, stage.beta.requests.length]).toEqual([1, 1]);
  await expectAudited(page, "kim", "Priority", "notice", "Alpha sends duplicates");
});

test("a paused vendor gets nothing until it is resumed", async ({ page, stage }) => {
  await stage.visit("/vendors/alpha");
  await button(page, "Pause").click();
  await expect(page.getByRole("dialog")).toContainText("New work in notice goes to beta");
  await confirm(page, "Pause alpha", "Contract dispute");
  await expect(headline(page)).toContainText(/Paused by kim .*: Contract dispute/);
  await stage.processIn("succeeded", "order-1");
  expect(stage.alpha.requests).toHaveLength(0);

  await button(page, "Resume").click();
  await confirm(page, "Resume alpha", "Settled");
  await stage.processIn("succeeded", "order-2");
  expect(stage.alpha.requests).toHaveLength(1);
});

test("sending work in doubt again takes an explicit acceptance of the risk", async ({ page, stage }) => {
  const id = await stage.processIn("review", "payment-1");
  stage.bank.answer({ status: 200 });
  await stage.visit(`/processes/${id}`);

  await button(page, "Retry").click();
  await page.getByLabel("Reason").fill("The bank has no record");
  await button(page, "Retry now").click();
  await expect(page.getByRole("alert")).toContainText("Tick the box");
  expect(stage.bank.requests).toHaveLength(1);

  await page.getByLabel("Force it").check();
  await button(page, "Retry now").click();
  await expect(headline(page)).toContainText("Succeeded");
  expect(stage.bank.requests).toHaveLength(2);
  await expectAudited(page, "Retry", "Forced", "The bank has no record");
});

test("resolve takes an outcome and a result, and names a mistake in either", async ({ page, stage }) => {
  const id = await stage.processIn("review", "payment-1");
  await stage.visit(`/processes/${id}`);

  await button(page, "Resolve").click();
  await page.getByLabel("Reason").fill("The bank confirmed it");
  await button(page, "Resolve process").click();
  await expect(page.getByRole("alert")).toContainText("Choose an outcome");
  await page.getByLabel("Outcome").selectOption("succeeded");
  await page.getByLabel("Result for your application").fill("paid");
  await button(page, "Resolve process").click();
  await expect(page.getByRole("alert")).toContainText("The result is not JSON");

  await page.getByLabel("Result for your application").fill('{"paid": true}');
  await button(page, "Resolve process").click();
  await expect(headline(page)).toContainText("Succeeded");
  expect((await stage.operator.get(`/processes/${id}`)).result).toEqual({ paid: true });
});

test("the second of two people learns who acted first, and keeps their reason", async ({ page, browser, stage }) => {
  const id = await stage.processIn("succeeded", "order-1");
  await stage.visit(`/processes/${id}`);
  await button(page, "Republish").click();
  await page.getByLabel("Reason").fill("Ticket 4711");

  const colleague = await browser.newPage();
  await stage.seawall.signIn(colleague, "operator", "lee");
  await colleague.goto(page.url());
  await button(colleague, "Republish").click();
  await confirm(colleague, "Republish outcome", "Ticket 4710");
  await colleague.close();

  await button(page, "Republish outcome").click();
  await expect(page.getByRole("alert")).toContainText(/Nothing was changed.*lee.*Confirm again/s);
  await expect(page.getByLabel("Reason")).toHaveValue("Ticket 4711");
  expect((await stage.operator.get("/audit?action=republish")).items).toHaveLength(1);

  await expect(page.locator(".timeline")).toContainText("Ticket 4710");
  await button(page, "Republish outcome").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await stage.receiver.waitFor(3);
});

test("an action that a colleague has made impossible cannot be confirmed again", async ({ page, stage }) => {
  const id = await stage.processIn("retrying", "order-1");
  await stage.visit(`/processes/${id}`);
  await button(page, "Retry").click();
  await page.getByLabel("Reason").fill("Customer is waiting");

  await stage.operator.post(`/processes/${id}/cancel`, { reason: "Duplicate" });
  await button(page, "Retry now").click();
  await expect(page.getByRole("alert")).toContainText(/robot.*Cancelled. This is no longer possible/s);
  await expect(button(page, "Retry now")).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});
