import { region, title } from "./desk.ts";
import { button, expect, test } from "./stage.ts";

test.use({ timezoneId: "Asia/Seoul", locale: "en-US" });

test("a date alone is that whole day, and typing edits one part of it", async ({ page, stage }) => {
  await stage.visit("/processes?from=2026-03-15T05:30:00.000Z");
  const filter = (name: string) => () => new URL(page.url()).searchParams.get(name);
  const [from, until] = ["from", "until"].map((end) => page.getByLabel(`Accepted ${end}`, { exact: true }));
  const fromTime = page.getByLabel("Accepted from, time of day");

  await from.focus();
  await page.keyboard.type("09");
  await expect.poll(filter("from")).toBe("2026-09-15T05:30:00.000Z");
  await page.keyboard.press("Backspace");
  await fromTime.focus();
  await expect(page.getByText("Not applied: finish the date")).toBeVisible();
  expect(filter("from")()).toBe("2026-09-15T05:30:00.000Z");
  await from.focus();
  await page.keyboard.type("09072025");
  await expect.poll(filter("from")).toBe("2025-09-07T05:30:00.000Z");

  await fromTime.fill("09");
  await fromTime.press("Enter");
  await expect.poll(filter("from")).toBe("2025-09-07T00:00:00.000Z");
  await fromTime.fill("25:00");
  await fromTime.press("Enter");
  await expect(page.getByText("write a time like")).toBeVisible();
  await fromTime.fill("");
  await until.focus();
  await page.keyboard.type("09072025");
  await expect.poll(filter("from")).toBe("2025-09-06T15:00:00.000Z");
  await expect.poll(filter("to")).toBe("2025-09-07T15:00:00.000Z");
  await page.reload();
  await expect(until).toHaveValue("2025-09-07");

  await from.focus();
  for (const key of ["Backspace", "ArrowRight", "Backspace", "ArrowRight", "Backspace"]) await page.keyboard.press(key);
  await expect.poll(filter("from")).toBeNull();
  await page.getByRole("link", { name: "Clear filters" }).click();
  await expect(until).toHaveValue("");
});

test("a bulk preview gives its filter in the page's words and in local time", async ({ page, stage }) => {
  await stage.processIn("succeeded", "a&b=c");
  await stage.visit(
    "/processes?q=a%26b%3Dc&state=succeeded&open=false&loose=false&from=2020-01-01T15:30:00Z&order=oldest",
  );
  await page.getByLabel("Select this page").check();
  await button(page, "Select all matches").click();
  await button(page, "Republish").click();
  await expect(page.getByRole("dialog")).toContainText(
    "All that matched this filter: Accepted from 2 Jan 2020, 00:30:00 GMT+9 · " +
      "Exact matches only · Finished · Search: “a&b=c” · State: Succeeded",
  );
});

test("the stuck page shows and counts one flow's work", async ({ page, stage }) => {
  await stage.processIn("review", "payment-1");
  await stage.processIn("retrying", "patient-1");
  await stage.submit("patient", "patient-2", { order_key: "k", input: { fail: true } });
  await stage.visit("/stuck?flow=payment");
  await expect(page.getByRole("navigation").getByRole("link", { name: /Stuck\s*3/ })).toBeVisible();
  await expect(page.locator("tbody tr")).toHaveText([/payment-1/]);
  await expect(page.getByRole("link", { name: "See all 1" })).toHaveAttribute("href", /flow=payment/);

  await page.getByLabel("Flow", { exact: true }).selectOption("patient");
  await expect(page.locator("tbody tr")).toHaveText([/patient-1/, /patient-2/]);
  await page.getByLabel("Flow", { exact: true }).selectOption("notice");
  await expect(page.getByText("Nothing is stuck in notice")).toBeVisible();
  await stage.visit("/stuck?flow=gone");
  await expect(page.getByText("No flow has this name")).toBeVisible();
});

test("a line opens with all that still waits in it, however many have finished", async ({ page, stage }) => {
  const order_key = "customer 7";
  const many = (name: string) =>
    Promise.all(Array.from({ length: 55 }, (_, n) => stage.submit("notice", `${name}-${n}`, { order_key })));
  await many("done");
  const head = await stage.submit("patient", "head", { order_key, input: { fail: true } });
  await stage.operator.waitForState(head, "retrying");
  const [waiting] = await many("behind");

  await stage.visit(`/processes/${waiting}`);
  await page.getByRole("link", { name: "See the whole line" }).click();
  await expect(page.locator("tbody tr").first()).toContainText(/head.*Retrying/);
  await expect(region(page, "Still in line").locator("tbody tr")).toHaveCount(56);
  await expect(region(page, "Finished").locator("tbody tr")).toHaveCount(8);
});

test("a page can be left from inside a half-typed filter", async ({ page, stage }) => {
  await stage.visit("/stuck");
  for (const label of ["Who", "From", "From, time of day"]) {
    await page.getByRole("navigation").getByRole("link", { name: "Audit log" }).click();
    await page.getByLabel(label, { exact: true }).pressSequentially("09");
    await page.goBack();
    await expect(title(page)).toHaveText("Stuck");
  }
});
