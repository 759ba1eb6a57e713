// A second look at results after the fact, and what a lead learns from it.

import { region, row, title } from "./desk.ts";
import { picture, test } from "./documents.ts";
import { choose, decide, expectHolding, toast } from "./reviewer.ts";
import { photo } from "./specimens.ts";
import { button, cell, confirm, expect, headline } from "./stage.ts";

test("spot checks wait below reviews, uncounted, and are answered on the same page", async ({ page, documents }) => {
  const older = await documents.sampled("check-1");
  const newer = await documents.sampled("check-2", { front: await photo(page, "ada") });
  await documents.flagged("doc-1", {});
  await documents.enter("operator", "/reviews");
  await expect(page.locator("tbody a")).toHaveText(["doc-1", "check-2", "check-1"]);
  await expect(row(page, "check-1")).toContainText(/Spot check.*No hurry/);
  await expect(page.getByRole("navigation").getByRole("link", { name: "Reviews" })).toHaveText("Reviews1");
  await expect(page.getByRole("main")).toContainText(/1 process waits for a person.*Then come 2 spot checks/);

  await page.keyboard.press("n");
  await expectHolding(page, "doc-1");
  await decide(page, "2");
  await expect(region(page, "You have this check")).toBeVisible();
  await expect(picture(page, "front")).toBeVisible();
  await expect(button(page, "Forged")).toHaveCount(0);
  await decide(page, "a");
  await expect(toast(page)).toHaveText("You agreed with the result of check-2.");

  await expect(title(page)).toHaveText("check-1");
  await expect(region(page, "Input")).toContainText("NameAda Specimen");
  await page.getByLabel("New note").fill("Told the lead");
  await title(page).click();
  await choose(page, "d");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("dialog")).toContainText("Give a reason");
  await confirm(page, "Mark as wrong", "The photo is glued on");
  await expect(title(page)).toHaveText("Reviews");
  expect((await documents.operator.get(`/processes/${newer}`)).spot_check).toMatchObject({ agrees: true, by: "kim" });
  await page.goto(`${documents.seawall.url}/processes/${older}`);
  await expect(region(page, "Details")).toContainText("kim disagreed");
  await expect(region(page, "Notes")).toContainText("Told the lead");
  await expect(region(page, "Was the result right?")).toContainText("The photo is glued on");

  await page.goto(`${documents.seawall.url}/audit`);
  await page.getByLabel("Action").selectOption("Spot check");
  await expect(page.locator("tbody tr")).toHaveText([/Spot check.*glued on/, /Spot check.*check-2/]);
});

test("a lead sees a vendor's measured rate, is told when it goes bad, and switches", async ({ page, documents }) => {
  for (let place = 0; place < 40; place++) {
    const id = await documents.sampled(`check-${place}`);
    await documents.operator.post(`/processes/${id}/spot-check`, { agrees: place < 34, reason: "Compared them" });
  }
  await documents.enter("operator", "/flows/sampled");
  const measured = (vendor: string) => cell(row(page, vendor), "Wrong in spot checks");
  await expect(measured("reader")).toHaveText("15% (6 of 40), likely 7.1% to 29.1%");
  await expect(measured("standby")).toHaveText("None checked");

  await page.goto(`${documents.seawall.url}/alerts`);
  await row(page, "Wrong results").getByRole("link").click();
  await expect(title(page)).toHaveText("reader");
  await expect(headline(page)).toContainText("people disagreed with 6 of its last 6");
  await expect(region(page, "Spot checks")).toContainText(/15% wrong.*6 of 40 checked.*between 7\.1% and 29\.1%/);
  await button(headline(page), "Switch priority").click();
  await expect(page.getByRole("dialog")).toContainText("6 of 40");
  await confirm(page, "Put standby first", "It passes forgeries");
  const { flows } = await documents.operator.get("/overview");
  expect(flows.map(({ serving }: { serving: string }) => serving)).toContain("standby");
});
