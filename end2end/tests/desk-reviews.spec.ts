import { region, row, test, title } from "./desk.ts";
import { decide, expectHolding } from "./reviewer.ts";
import { button, expect } from "./stage.ts";

test("two agents clear one queue by keyboard, and never get the same item", async ({ page, otherPage, desk }) => {
  const ids = await desk.reviews("doc-1", "doc-2", "doc-3", "doc-4");
  const [kim, lee] = [page, otherPage];
  await Promise.all([desk.enter(kim, "kim", "operator", "/reviews"), desk.enter(lee, "lee", "operator", "/reviews")]);
  await expect(lee.locator("tbody a")).toHaveText(["doc-1", "doc-2", "doc-3", "doc-4"]);

  await kim.keyboard.press("n");
  await expectHolding(kim, "doc-1");
  await expect(row(lee, "doc-1")).toContainText("kim");
  await lee.keyboard.press("n");
  await expectHolding(lee, "doc-2");

  await decide(kim, "1");
  await expectHolding(kim, "doc-3");
  await lee.keyboard.press("n");
  await expectHolding(lee, "doc-4");
  await decide(kim, "2");
  await expectHolding(kim, "doc-2");

  // Calling it failed takes force, since the vendor may have done it.
  await decide(lee, "3");
  await expect(lee.getByRole("dialog")).toContainText("Tick the box");
  for (const key of ["Shift+Tab", "Space", "Control+Enter"]) await lee.keyboard.press(key);
  await expect(title(lee)).toHaveText("Reviews");
  await expect(row(lee, "doc-2")).toContainText("kim");
  await decide(kim, "1");
  await expect(lee.getByRole("main")).toContainText("Nothing to review");

  const ended = await Promise.all(ids.map((id) => desk.app.get(`/processes/${id}`)));
  expect(ended.map(({ state, label, result }) => [state, label, result])).toEqual([
    ["succeeded", "Genuine", { genuine: true }],
    ["succeeded", "Genuine", { genuine: true }],
    ["succeeded", "Forged", { genuine: false }],
    ["failed", "Unreadable", undefined],
  ]);
});

test("a claim is taken over and put back, and the slower decision changes nothing", async ({ page, desk }) => {
  const [id] = await desk.reviews("doc-1", "doc-2");
  await desk.operator.post("/reviews/next", {});
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  await button(page, "Forged").click();
  await expect(page.getByRole("dialog")).toContainText("robot has taken this review");
  await page.keyboard.type("Glued photo");
  await expect(page.getByLabel("Reason")).toHaveValue("Glued photo");
  await button(page, "Go back").click();

  await button(region(page, "robot has this review"), "Take over").click();
  await button(region(page, "You have this review"), "Put back").click();
  await button(region(page, "Nobody has taken this review"), "Take it").click();

  await button(page, "Genuine").click();
  await desk.operator.post(`/processes/${id}/verdict`, { verdict: "Forged", reason: "The photo is glued on" });
  await button(page, "Give this verdict").click();
  await expect(page.getByRole("dialog")).toContainText("robot resolved it first");
  await button(page, "Go back").click();
  await button(region(page, "This review is over"), "Take next").click();
  await expectHolding(page, "doc-2");
  expect((await desk.app.get(`/processes/${id}`)).label).toBe("Forged");
});
