import { button, expect, expectAudited, headline, test } from "./stage.ts";

test("an empty installation shows how to submit, until something is submitted", async ({ page, stage }) => {
  await stage.visit("/");
  const help = page.getByRole("region", { name: "Submit your first process" });
  await expect(help).toContainText(`curl ${stage.seawall.url}/api/v1/processes`);
  await stage.submit("notice", "order-1");
  await expect(help).toBeHidden();
});

test("stuck work is grouped by cause, oldest first, one click from the overview", async ({ page, stage }) => {
  await stage.processIn("retrying", "order-1");
  await stage.processIn("review", "payment-1");
  await stage.processIn("review", "payment-2");
  await stage.processIn("succeeded", "order-2");
  await stage.visit("/");
  await expect(page.getByRole("region", { name: /Needs attention/ })).toContainText("2 processes need a decision");

  await page.getByRole("link", { name: "Stuck 3" }).click();
  await expect(page.locator("main h2")).toHaveText(["It may or may not have been done", "The vendor keeps failing"]);
  await expect(page.locator("tbody tr")).toHaveText([/payment-1/, /payment-2/, /order-1.*\d s.*in (29|30) min/]);

  await page.getByRole("link", { name: "payment-1" }).click();
  await expect(headline(page)).toContainText("Ask the vendor");
  await page.goBack();
  await page.getByRole("link", { name: "order-1" }).click();
  await expect(page.getByText("What to do: Seawall keeps trying")).toBeVisible();
});

test("filters live in the address, and a count links to its list", async ({ page, stage }) => {
  await stage.processIn("succeeded", "order-1");
  await stage.processIn("retrying", "order-2");
  await stage.visit("/flows/patient");
  await page.locator(".stat", { hasText: "Retrying" }).click();
  const rows = page.locator("tbody tr");
  await expect(page).toHaveURL(/\/processes\?flow=patient&state=retrying$/);
  await expect(rows).toHaveText([/order-2.*Retrying.*Next retry in \d+ min/]);

  await page.getByLabel("State").selectOption("Succeeded");
  await expect(page.getByText("No process matches")).toBeVisible();
  await page.getByLabel("Flow").selectOption("Any");
  await expect(page).toHaveURL(/\/processes\?state=succeeded$/);
  await expect(rows).toHaveText([/order-1/]);

  await page.getByLabel("Accepted until", { exact: true }).fill("2020-01-01");
  await expect(page.getByText("No process matches")).toBeVisible();
  await page.goBack();
  await expect(rows).toHaveText([/order-1/]);
});

test("a list pages on, and a mistyped address says what is wrong", async ({ page, stage }) => {
  for (const n of [1, 2, 3]) await stage.submit("notice", `order-${n}`);
  await stage.visit("/processes?limit=2");
  await page.getByRole("link", { name: "Next page" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/order-1/]);
  await page.getByRole("link", { name: "First page" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/order-3/, /order-2/]);

  await stage.visit("/processes?colour=red");
  await expect(page.getByRole("alert")).toContainText("colour");
  for (const path of ["/nowhere", "/processes/nothing", "/vendors/nobody", "/flows/none", "/line"]) {
    await stage.visit(path);
    await expect(page).toHaveTitle("Not found · Seawall");
  }
});

test("/ focuses the search; one match opens, several are listed, none is explained", async ({ page, stage }) => {
  await stage.submit("notice", "order-1", { input: { to: "+821012345678" } });
  await stage.submit("notice", "twin");
  await stage.submit("notice", "twin");
  await stage.visit("/audit");
  const search = async (text: string): Promise<void> => {
    await page.getByRole("searchbox").fill(text);
    await page.keyboard.press("Enter");
  };

  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await search("010-1234-5678");
  await expect(page).toHaveTitle("order-1 · Seawall");
  await search(" TWIN ");
  await expect(page.locator("tbody tr")).toHaveCount(2);
  await search("ord");
  await expect(page.getByText("not a part of one")).toBeVisible();
});

test("markup in a reference, a key or a reason stays text", async ({ page, stage }) => {
  const markup = '<img src=x id="planted"> 100%25 & #? a+b/ 주문';
  const id = await stage.submit("notice", markup, { order_key: markup });
  await stage.operator.waitForState(id, "succeeded");
  await stage.operator.post(`/processes/${id}/republish`, { reason: markup });
  const expectNoElement = () => expect(page.locator("#planted")).toHaveCount(0);

  await stage.visit("/");
  await page.getByRole("searchbox").fill(markup);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await expect(page.locator(".timeline")).toContainText(markup);
  await expectNoElement();

  await page.getByRole("link", { name: markup }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Line for ${markup}`);
  await expect(page.locator("tbody tr")).toContainText(markup);
  await expectNoElement();
  await page.reload();
  await expect(page.locator("tbody tr")).toContainText(markup);

  await expectAudited(page, markup);
  await expectNoElement();
});

test("the input stays hidden until an operator reveals it, which is audited", async ({ page, stage }) => {
  const input = { name: 'Ada "{[,:]}" \\', tags: [], address: { lines: [1, 2] } };
  const id = await stage.submit("notice", "order-1", { input });
  await stage.operator.waitForState(id, "succeeded");
  await stage.visit(`/processes/${id}`);
  await expect(headline(page)).toContainText("Succeeded");
  await expect(page.getByText("Ada")).toHaveCount(0);

  await button(page, "Reveal").click();
  await expect(page.locator("pre").nth(1)).toContainText("by alpha");
  expect(await page.locator("pre").first().textContent()).toBe(JSON.stringify(input, null, 2));
  await button(page, "Hide").click();
  await expect(page.getByText("Ada")).toHaveCount(0);
  await expectAudited(page, "kim", "Reveal", id);

  await page.getByLabel("Who").fill("lee");
  await page.keyboard.press("Enter");
  await expect(page.getByText("No entry matches")).toBeVisible();
});
