// Take next hides nothing, and a claim lasts as long as the work.

import type { Page } from "@playwright/test";
import { type Desk, region, test, title } from "./desk.ts";
import { choose, decide, expectHolding, toast } from "./reviewer.ts";
import { button, expect } from "./stage.ts";

test("a flow that was chosen once narrows Take next only while it is on show", async ({ page, desk }) => {
  const [id] = await desk.reviews("doc-1", "doc-2");
  await desk.enter(page, "kim", "operator", "/reviews?flow=notice");
  await expect(page.getByRole("main")).toContainText("2 processes wait in other flows");
  await page.keyboard.press("n");
  await expect(toast(page)).toHaveText("Nothing is left for you to take in notice.");

  await page.goto(`${desk.seawall.url}/processes/${id}`);
  await button(page, "Take next").click();
  await expectHolding(page, "doc-1");

  await page.goto(`${desk.seawall.url}/reviews?flow=check`);
  await button(page, "Take next").click();
  await expectHolding(page, "doc-1");
  await page.reload();
  await button(page, "Skip").click();
  await expectHolding(page, "doc-2");
  await page.getByRole("link", { name: "Next from check only" }).click();
  await expect(page.locator(".chip")).toHaveCount(0);
});

test("skipped reviews are owned up to, and come back", async ({ page, desk }) => {
  await desk.reviews("doc-1", "doc-2");
  await desk.enter(page, "kim", "operator", "/reviews");
  for (const reference of ["doc-1", "doc-2"]) {
    await page.keyboard.press("n");
    await expectHolding(page, reference);
  }
  await decide(page, "1");
  await expect(toast(page)).toContainText("apart from any that you skipped");

  await page.getByRole("link", { name: "doc-1" }).click();
  await expect(title(page)).toHaveText("doc-1");
  await button(page, "Take next").click();
  await expectHolding(page, "doc-1");
});

/** The page is told that its claim is `ms` older than it is, which spares the test that wait. */
async function takeAgedClaim(page: Page, desk: Desk, ms: number): Promise<() => Promise<string>> {
  const [id] = await desk.reviews("doc-1", "doc-2");
  await page.route("**/case", async (route) => {
    const json = await (await route.fetch()).json();
    if (json.claim) json.claim.until = new Date(Date.parse(json.claim.until) - ms).toISOString();
    await route.fulfill({ json });
  });
  await desk.enter(page, "kim", "operator", "/reviews");
  await page.keyboard.press("n");
  await expect(title(page)).toHaveText("doc-1");
  return async () => (await desk.operator.get(`/processes/${id}/case`)).claim?.until;
}

test.afterEach(({ page }) => page.unrouteAll({ behavior: "ignoreErrors" }));

test("keys, the pointer and the wheel each keep a claim", async ({ page, desk }) => {
  const until = await takeAgedClaim(page, desk, 120_000);
  let x = 400;
  const works = [
    () => page.keyboard.press("ArrowDown"),
    () => page.mouse.move(x++, 400),
    () => page.mouse.wheel(0, 10),
  ];
  for (const work of works) {
    const before = await until();
    await expect.poll(() => work().then(until)).not.toBe(before);
  }
});

test("a claim that ran out during a long look elsewhere is renewed", async ({ page, desk }) => {
  const until = await takeAgedClaim(page, desk, 301_000);
  await expect(region(page, "Nobody has taken this review")).toBeVisible();
  const before = await until();
  await expect.poll(() => page.keyboard.press("ArrowDown").then(until)).not.toBe(before);
});

test("a renewal that arrives after a skip takes nothing back, and says nothing", async ({ page, desk }) => {
  const until = await takeAgedClaim(page, desk, 120_000);
  await expectHolding(page, "doc-1");
  await page.route("**/claim", (route) => expectHolding(page, "doc-2").then(() => route.continue()), { times: 1 });
  const renewal = page.waitForResponse("**/claim");
  await page.keyboard.press("n");
  expect((await renewal).status()).toBe(409);
  expect(await until()).toBeUndefined();
  await choose(page, "1");
  await expect(toast(page)).toBeHidden();
});
