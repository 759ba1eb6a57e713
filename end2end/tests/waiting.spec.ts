import { button, expect, headline, stat, test } from "./stage.ts";

function callBack(url: string): Promise<Response> {
  return fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: '{"state": "done"}' });
}

test("a waiting process says for whom and until when, and shows its polls and callback", async ({ page, stage }) => {
  const id = await stage.processIn("waiting", "passport-1");
  await stage.visit(`/processes/${id}`);
  await expect(headline(page)).toContainText(/Waiting.*scanner/);
  await expect(page.getByRole("region", { name: "Details" })).toContainText(
    /scanner, until .*\d\d:\d\d:\d\d \(in \d+ min\)/,
  );
  await expect(page.getByText("Their id: scan-1")).toBeVisible();
  const entries = page.locator(".timeline li");
  await expect(entries.last()).toContainText(/Asked scanner \d+ times/);
  await button(page, "Show every poll").click();
  await expect(entries.filter({ hasText: /Poll/ }).nth(1)).toContainText("HTTP 200");

  await callBack(stage.scanner.requests[0].json.notify);
  await expect(headline(page)).toContainText("Succeeded");
  await expect(entries.filter({ hasText: /Callback/ })).toHaveCount(1);
});

test("a vendor's page counts answers that only polling found", async ({ page, stage }) => {
  await stage.processIn("waiting", "passport-1");
  await callBack(stage.scanner.requests[0].json.notify);
  const id = await stage.processIn("waiting", "passport-2");
  stage.scanner.answer({ json: { state: "done" } });
  await stage.operator.waitForState(id, "succeeded");

  await stage.visit("/vendors");
  await page.getByRole("link", { name: "scanner" }).click();
  await expect(stat(page, "By callback")).toHaveText("1");
  await expect(stat(page, "By polling")).toHaveText("1");
  await expect(stat(page, "Found only by polling")).toHaveText("50%");
  await expect(stat(page, "Typical answer, p50")).toHaveText(/\d m?s/);
});

test("an answer that comes after a cancel is shown as late, and changes nothing", async ({ page, stage }) => {
  const id = await stage.processIn("waiting", "passport-1");
  await stage.operator.post(`/processes/${id}/cancel`, { reason: "Withdrawn" });
  await stage.visit(`/processes/${id}`);
  await callBack(stage.scanner.requests[0].json.notify);

  await expect(page.getByText("A vendor answered after this process had ended")).toBeVisible();
  await expect(page.locator(".timeline li", { hasText: "Callback" }).locator(".flag")).toHaveText("Late");
  await expect(headline(page)).toContainText("Cancelled");
  await expect(button(page, "Cancel")).toBeHidden();
});
