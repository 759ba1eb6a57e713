import { setTimeout as sleep } from "node:timers/promises";
import { button, expect, expectAudited, headline, row, stat, test } from "./stage.ts";

test("a blocked process links to what blocks it and to its key's whole line", async ({ page, stage }) => {
  const order_key = "customer 7";
  const head = await stage.submit("patient", "received", { order_key, input: { fail: true } });
  await stage.submit("notice", "cooking", { order_key });
  const last = await stage.submit("notice", "ready", { order_key });
  await stage.submit("notice", "another customer's");

  await stage.visit(`/processes/${last}`);
  await page.getByRole("link", { name: "Open the process that blocks it" }).click();
  await expect(page).toHaveTitle("received · Seawall");
  await expect(headline(page)).toContainText("Retrying");
  await page.goBack();
  await page.getByRole("link", { name: "See the whole line" }).click();
  const rows = page.locator("tbody tr");
  await expect(rows).toHaveText([/received.*Retrying/, /cooking.*Behind an earlier/, /ready.*Behind an earlier/]);

  await stage.operator.post(`/processes/${head}/cancel`, { reason: "Unblock the line" });
  await expect(rows).toHaveText([/ready.*Succeeded/, /cooking.*Succeeded/, /received.*Cancelled/]);
});

test("the overview names a full pool, and its button clears the backlog", async ({ page, stage }) => {
  let [atOnce, mostAtOnce, submitted, rushing] = [0, 0, 0, true];
  stage.narrow.answer(async () => {
    mostAtOnce = Math.max(mostAtOnce, ++atOnce);
    await sleep(500);
    atOnce--;
    return {};
  });
  await stage.visit("/");
  const rush = (async () => {
    while (rushing && !page.isClosed()) await Promise.all([stage.submit("rush", `order-${++submitted}`), sleep(100)]);
  })();

  await expect(headline(page)).toContainText("the pool of narrow is too small");
  for (const name of ["rush", "narrow"]) await expect(row(page, name)).toContainText("Backed up");
  expect(mostAtOnce).toBe(1);

  await button(page, /^Enlarge pool to \d+$/).click();
  const suggested = await page.getByLabel("Grows to").inputValue();
  await button(page, "Resize pool").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  rushing = false;
  await rush;
  await expect(row(page, "rush").getByRole("img", { name: `${submitted} succeeded` })).toBeVisible();
  expect(mostAtOnce).toBeGreaterThan(1);

  await row(page, "narrow").getByRole("link", { name: "narrow" }).click();
  await expect(stat(page, "Grows to")).toHaveText(suggested);
  await expect(page.locator(".override")).toContainText("Resized by kim");
  await expectAudited(page, "kim", "Pool", "narrow");
});

test("a chart gives its values to the pointer and to the keyboard", async ({ page, stage }) => {
  await stage.processIn("succeeded", "order-1");
  await stage.visit("/vendors/alpha");
  await expect(stat(page, "Success")).toHaveText("100%");
  const chart = page.getByRole("slider", { name: "Calls per 15 s" });

  await chart.hover({ position: { x: 2, y: 20 } });
  await expect(chart.getByText("Good: 0")).toBeVisible();
  await chart.focus();
  await page.keyboard.press("End");
  await expect(async () => {
    const read = await chart.getAttribute("aria-valuetext");
    await page.keyboard.press("ArrowLeft");
    expect(read).toContain("Good: 1");
  }).toPass();
});
