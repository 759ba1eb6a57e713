// The answer to a button is lost on its way back, though Seawall has done what was asked.

import type { Page } from "@playwright/test";
import { signIn } from "../support/api.ts";
import { region, test } from "./desk.ts";
import { button, confirm, expect, headline } from "./stage.ts";

/** Lets requests to `path` reach Seawall, and loses the answers to the first `count`. Gives a way to stop losing them. */
async function loseAnswers(page: Page, path: string, count: number): Promise<() => void> {
  let left = count;
  await page.route(`**/api/v1${path}`, async (route) => {
    if (route.request().method() === "GET" || left-- <= 0) return route.continue();
    await route.fetch();
    await route.abort("connectionreset");
  });
  return () => {
    left = 0;
  };
}

test("a note, a republish and a send-again find out that they were done, once", async ({ page, desk }) => {
  const id = await desk.notice("order-1");
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  for (const verb of ["notes", "republish", "send-again"]) await loseAnswers(page, `/processes/*/${verb}`, 1);

  await page.getByLabel("New note").fill("Rang back");
  await button(page, "Add note").click();
  await expect(page.getByLabel("New note")).toHaveValue("");
  expect((await desk.operator.get(`/processes/${id}/case`)).notes).toHaveLength(1);

  await button(page, "Republish").first().click();
  await confirm(page, "Republish outcome", "Our app lost it");
  expect((await desk.operator.get("/audit?action=republish")).items).toHaveLength(1);

  await button(page, "Send again").first().click();
  await confirm(page, "Send it again", "It never came");
  await expect(page).not.toHaveURL(new RegExp(id));
  expect((await desk.operator.get("/processes")).items).toHaveLength(2);
});

test("with no answer at all it says that it cannot tell, and pressing again is harmless", async ({ page, desk }) => {
  const [id] = await desk.reviews("doc-1");
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  const mendNotes = await loseAnswers(page, "/processes/*/notes", Infinity);
  await page.getByLabel("New note").fill("Rang back");
  await button(page, "Add note").click();
  const mendCancel = await loseAnswers(page, "/processes/*/cancel", Infinity);
  await button(page, "Cancel").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox").check();
  await dialog.getByLabel("Reason").fill("Withdrawn");
  await button(page, "Cancel process").click();

  await expect(dialog.getByRole("alert")).toContainText(/Not known whether it was done.*repeat does no harm/s);
  await expect(page.getByText("Not done")).toHaveCount(0);
  await expect(dialog.getByLabel("Reason")).toBeDisabled();
  mendCancel();
  await button(page, "Cancel process").click();
  await expect(page.locator(".toast")).toContainText("is cancelled");

  await expect(region(page, "Notes").getByRole("alert")).toContainText("repeat does no harm");
  mendNotes();
  await button(page, "Add note").click();
  await expect(page.getByLabel("New note")).toHaveValue("");
  expect((await desk.operator.get(`/processes/${id}/case`)).notes).toHaveLength(1);
});

test("a note in doubt is stored once, though a verdict and a later visit send it too", async ({ page, desk }) => {
  const [id] = await desk.reviews("doc-1");
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  const notes = async () => (await desk.operator.get(`/processes/${id}/case`)).notes;
  const note = page.getByLabel("New note");
  const mend = await loseAnswers(page, "/processes/*/notes", Infinity);
  await note.fill("Rang back");
  await button(page, "Add note").click();
  await expect(region(page, "Notes").getByRole("alert")).toContainText("repeat does no harm");
  await button(page, /^Forged/).click();
  await confirm(page, "Give this verdict", "Glued on");
  await expect(page.locator(".toast")).toContainText(/still in its box.*may or may not have happened/);

  mend();
  await page.getByRole("navigation").getByRole("link", { name: "Audit log" }).click();
  await expect(note).toBeHidden();
  await page.goBack();
  await button(page, "Add note").click();
  await expect(note).toHaveValue("");
  expect(await notes()).toHaveLength(1);

  await note.fill("Rang back");
  await button(page, "Add note").click();
  await expect.poll(notes, "the same words, typed anew").toHaveLength(2);
});

test("a bulk job starts once, and a user who exists by then is not called undone", async ({ page, desk }) => {
  await desk.notice("order-1");
  await desk.enter(page, "kim", "admin", "/processes");
  await loseAnswers(page, "/bulk/*/confirm", 1);
  await page.getByLabel("Select order-1").check();
  await button(page, "Republish").click();
  await confirm(page, "Start the job", "Restored");
  await expect(headline(page)).toContainText(/Completed.*1 done/);
  expect((await desk.operator.get("/audit?action=republish")).items).toHaveLength(1);

  await loseAnswers(page, "/users", 1);
  await page.getByRole("navigation").getByRole("link", { name: "Admin" }).click();
  await button(page, /^Add (a )?user$/).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Username").fill("lee");
  await dialog.getByLabel("Password").fill("a long password");
  await dialog.getByLabel("Reason").fill("New colleague");
  await button(page, "Add the user").click();
  await expect(dialog.getByRole("alert")).toContainText(/Not known whether it was done.*lee already exists/s);
});

test("a request that never arrived is done by its repeat, unless a colleague was first", async ({ page, stage }) => {
  let meanwhile = async () => {};
  const loseRequest = () =>
    page.route(
      "**/api/v1/vendors/alpha/*",
      async (route) => {
        await meanwhile();
        await route.abort("connectionrefused");
      },
      { times: 1 },
    );
  await stage.visit("/vendors/alpha");
  await button(page, "Pause").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await loseRequest();
  await confirm(page, "Pause alpha", "Maintenance");
  expect((await stage.operator.get("/audit?action=pause")).items).toHaveLength(1);

  await button(page, "Resume").click();
  await page.getByLabel("Reason").fill("It is over");
  meanwhile = () => stage.operator.post("/vendors/alpha/resume", { reason: "They rang" });
  await loseRequest();
  await button(page, "Resume alpha").click();
  await expect(page.getByRole("dialog")).toContainText(/Nothing was changed.*robot resumed alpha/s);
});

test("a new password whose answer is lost with its cookie is not called undone", async ({ page, stage }) => {
  const user = await stage.seawall.addUser("vera", "viewer");
  await signIn(page, stage.seawall.url, user);
  await page.goto(`${stage.seawall.url}/password`);
  await page.route(
    "**/api/v1/session/password",
    async (route) => {
      const cookies = await page.context().cookies();
      await route.fetch();
      await page.context().addCookies(cookies);
      await route.abort("connectionreset");
    },
    { times: 1 },
  );
  await page.getByLabel("Current password").fill(user.password);
  for (const field of await page.getByLabel("New password").all()) await field.fill("another long password");
  await button(page, "Change password").click();
  await expect(button(page, "Sign in")).toBeVisible();
  await expect(page.locator(".toast")).toContainText("it may have been done");
});
