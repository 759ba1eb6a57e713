// Who gets a file's content, and what a file can do in a browser.

import { region } from "./desk.ts";
import { picture, test } from "./documents.ts";
import { blueShare, pdf, photo } from "./specimens.ts";
import { button, expect } from "./stage.ts";

test("a viewer sees that there are files, and gets none of their content", async ({ page, documents }) => {
  const id = await documents.flagged("doc-1", { front: await photo(page, "ada") });
  await documents.enter("viewer", `/processes/${id}`);
  await expect(region(page, "Files").getByRole("listitem")).toHaveText(/^frontimage\/jpeg · [\d.]+ kB$/);
  await expect(region(page, "Files").getByRole("button")).toHaveCount(0);
  for (const key of ["s", "v"]) await page.keyboard.press(key);
  await expect(page.locator("main :is(img, iframe)")).toHaveCount(0);
  await expect(page.getByRole("main")).not.toContainText("1990-04-01");
  expect(documents.fetched).toEqual([]);
  const direct = await page.request.get(`${documents.seawall.url}/api/v1/processes/${id}/files/front`);
  expect(direct.status()).toBe(403);
});

test("HTML and SVG called id.jpg never run, in the page or opened directly", async ({ page, documents, startMock }) => {
  const witness = await startMock();
  const script = `<script>localStorage.ran = 1; fetch("${witness.url}/ran")</script>`;
  const called = (type: string, ...content: BlobPart[]) => new File(content, "id.jpg", { type });
  const files = {
    html: called("text/html", `<!doctype html>${script}`),
    svg: called("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`),
    posing: called("image/jpeg", `<!doctype html>${script}`),
    half: called("text/html", new Uint8Array([0xff, 0xd8, 0xff]), `<!doctype html>${script}`),
  };
  const id = await documents.flagged("doc-1", files);
  await documents.enter("operator", "/reviews");
  await button(page, "Take next").click();
  const shown = page.locator(".file:not([hidden])");
  await expect(shown.getByText("This picture cannot be shown")).toBeVisible();
  for (const name of ["html", "svg", "posing"]) {
    await button(page, name).click();
    await expect(shown.getByText("This file is not shown here")).toBeVisible();
  }
  expect(documents.fetched).toEqual([`${id}/files/half`]);
  const [saved] = await Promise.all([page.waitForEvent("download"), shown.getByRole("link").click()]);
  expect(saved.suggestedFilename()).toBe("id.jpg");

  // In a browser of its own, whose console may complain of the broken picture.
  const context = await page
    .context()
    .browser()
    ?.newContext({ storageState: await page.context().storageState() });
  const tab = await (context as NonNullable<typeof context>).newPage();
  const address = (name: string) => `${documents.seawall.url}/api/v1/processes/${id}/files/${name}`;
  for (const name of ["html", "svg", "posing"]) {
    await Promise.all([tab.waitForEvent("download"), expect(tab.goto(address(name))).rejects.toThrow(/Download/)]);
  }
  const opened = await tab.goto(address("half"));
  expect(opened?.headers()["content-security-policy"]).toMatch(/^sandbox;/);
  expect(await tab.evaluate(() => [document.contentType, origin])).toEqual(["image/jpeg", "null"]);
  await tab.goto(documents.seawall.url);
  for (const each of [page, tab]) expect(await each.evaluate(() => localStorage.ran)).toBeUndefined();
  expect(witness.requests).toEqual([]);
  await context?.close();
});

test("a PDF shows in the page, and the keys still work", async ({ page, documents }) => {
  await documents.flagged("doc-1", { bill: pdf(), front: await photo(page, "ada") });
  await documents.enter("operator", "/reviews");
  // biome-ignore lint/suspicious/noSkippedTests: Playwright's own headless Chromium has none.
  test.skip(!(await page.evaluate(() => navigator.pdfViewerEnabled)), "This Chromium has no PDF reader.");
  await button(page, "Take next").click();
  const blue = async () => page.evaluate(blueShare, (await region(page, "Files").screenshot()).toString("base64"));
  await expect.poll(blue).toBeGreaterThan(0.5);
  await page.mouse.click(500, 400);
  await page.mouse.move(1100, 400, { steps: 4 });
  await expect(page.getByRole("group", { name: "The file bill" })).toBeFocused();
  await page.keyboard.press("f");
  await expect(picture(page, "front")).toBeVisible();
  await page.keyboard.press("f");
  await expect.poll(blue).toBeGreaterThan(0.5);
});

test("a browser without a PDF reader is offered a download, and saves nothing unasked", async ({ page, documents }) => {
  await documents.flagged("doc-1", { bill: pdf() });
  await page.addInitScript(() => Object.defineProperty(navigator, "pdfViewerEnabled", { value: false }));
  await documents.enter("operator", "/reviews");
  await button(page, "Take next").click();
  await expect(page.getByText("This browser does not show PDFs")).toBeVisible();
  await expect(page.getByRole("link", { name: "Download" })).toBeVisible();
  expect(documents.fetched).toEqual([]);
});
