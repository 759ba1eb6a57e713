import { region, row, test, title } from "./desk.ts";
import { button, confirm, expect, expectAudited, headline } from "./stage.ts";

test("selected rows are frozen at the preview, and a skip has its reason", async ({ page, desk }) => {
  const ids = await desk.reviews("doc-1", "doc-2", "doc-3", "doc-4");
  await desk.enter(page, "kim", "operator", "/processes?state=review");
  for (const name of ["doc-1", "doc-2", "doc-3"]) await page.getByLabel(`Select ${name}`).check();
  await expect(page.getByRole("main")).toContainText("3 selected. The list is paused.");
  await button(page, "Cancel").click();
  await expect(page.getByRole("dialog")).toContainText(/Cancel 3 processes\?.*Need force[^:]*: 3/s);

  await desk.reviews("doc-5");
  await desk.operator.post(`/processes/${ids[1]}/resolve`, { state: "succeeded", reason: "Done" });
  await page.getByRole("dialog").getByRole("checkbox").check();
  await confirm(page, "Start the job", "Duplicates");
  await expect(headline(page)).toContainText(/Completed.*2 done, 1 skipped/);
  await expect(row(page, "doc-2")).toContainText("It has already succeeded");
  const left = await desk.operator.get("/processes?state=review");
  expect(left.items.map((process: { reference: string }) => process.reference)).toEqual(["doc-5", "doc-4"]);
  await expectAudited(page, "kim", "Confirm bulk", "Duplicates", "cancel 3 processes");
});

test("a selection holds the list still until it is cleared", async ({ page, desk }) => {
  await desk.reviews("doc-1");
  await desk.enter(page, "kim", "operator", "/processes");
  await page.getByLabel("Select doc-1").check();
  await title(page).click();
  await desk.reviews("doc-2");
  await expect(page.getByRole("navigation").getByRole("link", { name: /Reviews\s*2/ })).toBeVisible();
  await expect(page.locator("main .held")).toHaveText(/Holding still/);
  await expect(page.locator("tbody tr")).toHaveCount(1);
  await page.getByLabel("Select this page").uncheck();
  await title(page).click();
  await expect(page.locator("tbody tr")).toHaveCount(2);
});

test("a job over all matches shows its progress across a restart, and can be stopped", async ({ page, desk }) => {
  for (let wave = 0; wave < 9; wave++) {
    await Promise.all(Array.from({ length: 50 }, () => desk.app.submit({ flow: "notice", input: {} })));
  }
  await Promise.all([desk.receiver.waitFor(450), desk.reviews("doc-1")]);
  // A republish goes no faster than its receiver, so this holds the job after its first step.
  desk.receiver.answer("hang");
  await desk.enter(page, "kim", "operator", "/processes?flow=notice&limit=5");
  await page.getByLabel("Select this page").check();
  await button(page, "Select all matches").click();
  await button(page, "Republish").click();
  await expect(page.getByRole("dialog")).toContainText(/Republish 450 processes\?.*Flow: notice/s);
  await confirm(page, "Start the job", "Our database was restored");
  await expect(headline(page)).toContainText(/Running.*200 done, 0 skipped, 250 to go/);

  await desk.seawall.kill();
  await desk.seawall.start();
  await page.getByRole("navigation").getByRole("link", { name: "Bulk jobs" }).click();
  await row(page, "Running").getByRole("link").click();
  await button(page, "Stop").click();
  await confirm(page, "Stop the job", "Wrong day");
  await expect(headline(page)).toContainText(/Stopped.*200 done, 0 skipped, 250 untouched/);
  await expect(region(page, "Skipped")).toContainText("Nothing was skipped");
});
