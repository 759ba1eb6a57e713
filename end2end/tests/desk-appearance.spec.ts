import { test } from "./desk.ts";
import { inspector } from "./inspector.ts";
import { button, expect } from "./stage.ts";

test("the desk's pages pass axe in both themes and fit a phone", async ({ page, desk }) => {
  const inspect = inspector(page);
  const open = (name: string): Promise<void> => page.getByRole("navigation").getByRole("link", { name }).click();
  await desk.reviews("doc-1", "doc-2");
  const first = await desk.notice("order-1", { name: "김철수" });
  const again = await desk.operator.post(`/processes/${first}/send-again`, { reason: "Lost" });
  await desk.operator.post(`/processes/${again.id}/notes`, { text: "Rang twice" });
  await desk.operator.post("/reviews/next", {});

  await desk.enter(page, "root", "admin", `/processes/${again.id}`);
  await inspect("a process that was sent again", "If something never arrived");
  await open("Reviews");
  await inspect("the queue", "doc-2");
  await button(page, "Take next").click();
  await inspect("a review", "You have this review");
  await open("Processes");
  await page.getByLabel("Select this page").check();
  await inspect("a selection", "4 selected");
  await button(page, "Retry").click();
  await inspect("a preview", "Need force");
  await page.getByLabel("Reason").fill("Try");
  await button(page, "Start the job").click();
  await expect(page.getByRole("dialog")).toContainText("nothing to start");
  await page.getByLabel("Force those too").check();
  await button(page, "Start the job").click();
  await inspect("a job", "It has already succeeded");
  await open("Bulk jobs");
  await inspect("the jobs", "from the last 7 days");
  await open("Admin");
  await inspect("users and keys", "robot");
  await open("Change password");
  await inspect("the password", "Current password");
});
