// What a process's page keeps, shows and says around a review.

import { region, row, test, title } from "./desk.ts";
import { decide, expectHolding, toast } from "./reviewer.ts";
import { button, expect, headline } from "./stage.ts";

test("a typed note outlasts a skip, and is added with the verdict", async ({ page, desk }) => {
  const [id] = await desk.reviews("doc-1", "doc-2");
  await desk.enter(page, "kim", "operator", "/reviews");
  await page.keyboard.press("n");
  const note = page.getByLabel("New note");
  await note.fill("The <b>photo</b> is glued on");
  await button(page, "Skip").click();
  await expectHolding(page, "doc-2");
  await expect(note).toHaveValue("");
  await page.goBack();
  await expect(note).toHaveValue("The <b>photo</b> is glued on");

  await button(page, "Take it").click();
  await expectHolding(page, "doc-1");
  await button(page, "Forged").click();
  await expect(page.getByRole("dialog")).toContainText("is added too: “The <b>photo</b> is glued on”");
  await button(page, "Give this verdict").click();
  await expectHolding(page, "doc-2");
  await expect(toast(page)).toHaveText("doc-1 is marked as “Forged”. Your note is added.");
  const { notes } = await desk.operator.get(`/processes/${id}/case`);
  expect(notes).toMatchObject([{ author: "kim", text: "The <b>photo</b> is glued on" }]);
  await page.goBack();
  await expect(region(page, "Notes")).toContainText("glued on");
  await expect(note).toHaveValue("");
});

test("a note that is too long, or that is refused, is never lost to a verdict", async ({ page, desk }) => {
  const [id] = await desk.reviews("doc-1", "doc-2");
  await desk.enter(page, "kim", "operator", "/reviews");
  await page.keyboard.press("n");
  const note = page.getByLabel("New note");
  await note.fill("가".repeat(1400));
  await expect(region(page, "Notes")).toContainText("It has 1400 characters, and the limit is 1333 for text like this");
  await button(page, "Forged").click();
  await button(page, "Give this verdict").click();
  await expect(page.getByRole("dialog")).toContainText("The note is too long");
  await button(page, "Go back").click();
  expect((await desk.app.get(`/processes/${id}`)).state).toBe("review");

  await note.fill("One too many");
  await Promise.all(
    Array.from({ length: 200 }, (_, n) => desk.operator.post(`/processes/${id}/notes`, { text: `Note ${n}` })),
  );
  await button(page, "Forged").click();
  await button(page, "Give this verdict").click();
  await expect(toast(page)).toContainText("is marked as “Forged”. Your note is still in its box. It has 200 notes");
  await expect(title(page)).toHaveText("doc-1");
  await expect(note).toHaveValue("One too many");
});

test("V brings the input into view, and V again goes back", async ({ page, desk }) => {
  const { id } = await desk.app.submit({ flow: "check", reference: "doc-1", input: { passport: "M123" } });
  await desk.app.waitForState(id, "review");
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  await expect(button(page, "Reveal")).not.toBeInViewport();
  await expect(button(page, "Forged")).toBeVisible();
  await page.keyboard.press("v");
  await expect(page.locator("pre", { hasText: "M123" })).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("v");
  await expect(title(page)).toBeInViewport();
});

test("a verdict leads wherever its process is shown, and is never green", async ({ page, desk }) => {
  const [forged, unreadable] = await desk.reviews("doc-1", "doc-1");
  await desk.operator.post(`/processes/${unreadable}/verdict`, { verdict: "Unreadable", reason: "Blur", force: true });
  await desk.enter(page, "kim", "operator", `/processes/${forged}`);
  await expect(button(page, "Forged")).toBeVisible();
  await decide(page, "2");

  const main = page.getByRole("main");
  await expect(headline(page)).toHaveText(/^Verdict: Forged/);
  await expect(region(page, "Timeline")).toContainText("Ended with the verdict “Forged”");
  await expect(region(page, "Related").locator(".badge.bad")).toHaveText("Unreadable");
  await expect(main).not.toContainText("Succeeded");
  await expect(main.locator(".good")).toHaveCount(0);

  await page.goto(`${desk.seawall.url}/processes`);
  await expect(page.locator("tbody .badge")).toHaveText(["Unreadable", "Forged"]);
  await expect(page.locator("tbody .good")).toHaveCount(0);
  await page.goto(`${desk.seawall.url}/audit`);
  await expect(row(page, "Blur")).toContainText("verdict “Unreadable”");
});

test("an application that has the outcome counts as told, though it missed the review", async ({ page, desk }) => {
  desk.sms.answer({ status: 401 });
  desk.receiver.answer(({ json }) => ({ status: json.type === "process.review" ? 500 : 200 }));
  const { id } = await desk.app.submit({ flow: "notice", reference: "order-1", input: {} });
  await desk.app.waitForState(id, "review");
  await desk.receiver.waitFor(1);
  await desk.operator.post(`/processes/${id}/resolve`, { state: "succeeded", reason: "Rang them" });
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  await expect(headline(page)).toContainText("Your application has been told");
  await expect(region(page, "Details")).toContainText("Has been told");
  await page.goto(`${desk.seawall.url}/processes`);
  await expect(row(page, "order-1")).toContainText("Took");
});
