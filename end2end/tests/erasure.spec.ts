// Erasing a case's personal data.

import { region, row } from "./desk.ts";
import { picture, test } from "./documents.ts";
import { photo } from "./specimens.ts";
import { button, confirm, expect, headline } from "./stage.ts";

test("erasing says that it is for good, and takes the whole case off the screen", async ({ page, documents }) => {
  const id = await documents.flagged("doc-1", { front: await photo(page, "ada") });
  await documents.enter("operator", `/processes/${id}`);
  await expect(button(page, "Genuine")).toBeVisible();
  await expect(button(page, "Erase")).toHaveCount(0);
  await button(page, "Reveal").click();
  await expect(picture(page, "front")).toBeVisible();
  const { next } = await documents.operator.post(`/processes/${id}/verdict`, { verdict: "Genuine", reason: "Fine" });
  await documents.app.waitForState(next, "succeeded");

  await button(page, "Erase").click();
  await expect(page.getByRole("dialog")).toContainText(/Erase doc-1 for good\?.*1 other step.*Nobody can undo this/s);
  await confirm(page, "Erase for good", "The customer asked");
  const main = page.getByRole("main");
  await expect(main).toContainText(/Erased\s*By kim on/);
  await expect(main).not.toContainText(/specimen/i);
  await expect(main.locator("img")).toHaveCount(0);
  await expect(main.getByRole("button", { name: /Erase|Reveal|Send again|Republish|Add note/ })).toHaveCount(0);
  await region(page, "The whole case").getByRole("link", { name: "enrol" }).click();
  await expect(headline(page)).toContainText(/register completed it.*kim has erased/);

  await page.goto(`${documents.seawall.url}/audit`);
  await page.getByLabel("Action").selectOption("Erase");
  await expect(page.locator("tbody tr").last()).toHaveText(/kim.*Erase.*doc-1.*The customer asked/);
});

test("a bulk erasure skips what is still open", async ({ page, documents }) => {
  const [done, open] = [await documents.sampled("check-1"), await documents.flagged("doc-1", {})];
  await documents.enter("operator", "/processes");
  await expect(page.locator("tbody tr")).toHaveCount(2);
  await page.getByLabel("Select this page").check();
  await button(page, "Erase").click();
  await expect(page.getByRole("dialog")).toContainText(/Erase 2 processes for good\?.*Ready: 1.*skipped: 1/s);
  await confirm(page, "Erase for good", "The customers asked");
  await expect(headline(page)).toContainText("1 done, 1 skipped");
  expect((await documents.operator.get(`/processes/${done}`)).erased.by).toBe("kim");
  expect((await documents.operator.get(`/processes/${open}`)).erased).toBeUndefined();
  await page.goto(`${documents.seawall.url}/processes`);
  await expect(row(page, "Erased")).toContainText("check-1");
});
