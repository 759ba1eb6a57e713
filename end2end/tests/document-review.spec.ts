// A person who sees the document, and decides.

import type { Json } from "../support/api.ts";
import { region, row, title } from "./desk.ts";
import { picture, test } from "./documents.ts";
import { choose, decide, expectHolding, PAUSE_MS } from "./reviewer.ts";
import { photo } from "./specimens.ts";
import { button, expect, headline } from "./stage.ts";

test("a photo is seen in review, and its verdict starts the next step and is told", async ({ page, documents }) => {
  const id = await documents.flagged("doc-1", { front: await photo(page, "ada") });
  await documents.enter("operator", "/reviews");
  await button(page, "Take next").click();
  await expect(picture(page, "front")).toBeVisible();
  await expect(picture(page, "front")).toHaveJSProperty("naturalWidth", 1600);
  await decide(page, "1");
  await expect(title(page)).toHaveText("Reviews");

  await documents.register.waitFor(1);
  const told = (): Json[] =>
    documents.receiver.requests.map(({ json }) => json.data).filter(({ state }) => state === "succeeded");
  await expect.poll(() => told().length).toBe(2);
  const second = told().find(({ flow }) => flow === "enrol");
  expect(second).toMatchObject({ case: id, previous: id });
  expect(told().find((data) => data.id === id)).toMatchObject({ label: "Genuine", next: second.id });

  await page.goBack();
  const story = region(page, "The whole case");
  await expect(story).toContainText(/The case ended at enrol, which succeeded\..* in all/);
  await expect(story.getByRole("listitem")).toHaveText([/identityGenuineDecided by kim/, /enrolSucceededregister/]);
  await story.getByRole("link", { name: "enrol" }).click();
  await expect(story.locator("[aria-current=step]")).toContainText("enrol");
  await page.goto(`${documents.seawall.url}/processes`);
  await expect(row(page, "Later step")).toHaveText(/enrol/);
});

test("the document, what was read, why, and the verdicts share one screen", async ({ page, documents }) => {
  await documents.flagged("doc-1", { front: await photo(page, "ada"), back: await photo(page, "back", "image/webp") });
  await documents.enter("operator", "/reviews");
  await button(page, "Take next").click();
  const result = region(page, "The result");
  await expect(result.locator("dl > div")).toHaveText([
    "Sayssuspect",
    "Holder · Full nameADA <b>SPECIMEN</b>",
    "Holder · Born1990-04-01",
    "Number12345678901234567890",
    "ExpiredNo",
    'Warningsglare, odd ": font',
  ]);
  const buttons = ["Genuine", "Forged", "Unreadable", "Confirm result", "Skip", "Zoom in", "Rotate left", "back"];
  for (const part of [
    picture(page, "front"),
    result,
    region(page, "Why it is flagged"),
    page.getByText("Ada Specimen", { exact: true }),
    page.getByText("0.62"),
    ...buttons.map((name) => button(page, name)),
  ]) {
    await expect(part).toBeInViewport({ ratio: 0.999 });
  }
  expect(await page.evaluate(() => scrollY)).toBe(0);
  expect((await picture(page, "front").boundingBox())?.width).toBeGreaterThan(600);
});

test("keys zoom, pan, rotate and switch files, and none of them reads a file again", async ({ page, documents }) => {
  await documents.flagged("doc-1", { front: await photo(page, "ada"), back: await photo(page, "back", "image/png") });
  await documents.enter("operator", "/reviews");
  await button(page, "Take next").click();
  const front = picture(page, "front");
  await expect(front).toBeVisible();
  const box = async () => (await front.boundingBox()) as Record<"x" | "y" | "width" | "height", number>;
  const whole = await box();
  const middle = async () => Math.round((await box()).x + (await box()).width / 2 - whole.x - whole.width / 2);

  // A key that is held down can repeat within one frame.
  await page.evaluate(async () => {
    for (const key of ["+", "=", "+"]) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      for (let tick = 0; tick < 100; tick++) await Promise.resolve();
    }
  });
  await page.keyboard.press("-");
  await expect.poll(async () => (await box()).width / whole.width).toBeCloseTo(2, 1);
  await expect.poll(async () => Math.abs(await middle())).toBeLessThan(10);
  await page.keyboard.press("ArrowRight");
  await expect.poll(middle).toBeLessThan(-60);
  await page.mouse.move(500, 400);
  await page.mouse.down();
  await page.mouse.move(700, 400, { steps: 4 });
  await page.mouse.up();
  await expect.poll(middle).toBeGreaterThan(100);

  await page.keyboard.press("0");
  await page.keyboard.press("l");
  await expect.poll(async () => (await box()).height / (await box()).width).toBeCloseTo(1.6, 1);
  await expect(front).toBeInViewport({ ratio: 0.99 });
  await page.keyboard.press("f");
  await expect(picture(page, "back")).toBeVisible();
  await expect(front).toBeHidden();
  await page.keyboard.press("f");
  await expect(front).toBeVisible();
  expect(documents.fetched).toHaveLength(2);
});

test("the next picture is ready before the verdict, and each item is one look", async ({ page, documents }) => {
  const ids = [];
  for (const name of ["doc-1", "doc-2"]) ids.push(await documents.flagged(name, { front: await photo(page, name) }));
  await documents.enter("operator", "/reviews");
  const ahead = page.waitForResponse(`**/${ids[1]}/files/front`);
  await button(page, "Take next").click();
  await expectHolding(page, "doc-1");
  await (await ahead).finished();

  await page.route("**/files/*", (route) => route.abort());
  await decide(page, "2");
  await expectHolding(page, "doc-2");
  await expect(picture(page, "front")).toBeVisible();
  await expect(picture(page, "front")).toHaveAttribute("src", new RegExp(ids[1]));
  await page.waitForTimeout(PAUSE_MS);
  await page.keyboard.press("v");
  await expect(page.locator("pre", { hasText: "Ada Specimen" })).toBeVisible();
  expect(documents.fetched).toEqual(ids.map((id) => `${id}/files/front`));
  expect(await documents.looks()).toEqual(ids.toSorted());
});

test("beside a colleague, the next picture is loaded only once a verdict is chosen", async ({ page, documents }) => {
  const ids = [];
  for (const name of ["a", "b", "c"]) ids.push(await documents.flagged(name, { front: await photo(page, name) }));
  await documents.operator.post("/reviews/next", {});
  await documents.enter("operator", "/reviews");
  await button(page, "Take next").click();
  await expectHolding(page, "b");
  await page.waitForTimeout(PAUSE_MS);
  expect(await documents.looks()).toEqual([ids[1]]);
  await choose(page, "1");
  await expect.poll(() => documents.fetched).toEqual(ids.slice(1).map((id) => `${id}/files/front`));
});

test("opening a process's page is no look, and asking for its files is one", async ({ page, documents }) => {
  const id = await documents.flagged("doc-1", { front: await photo(page, "ada") });
  await documents.enter("operator", `/processes/${id}`);
  await expect(region(page, "Files")).toContainText("The files are hidden");
  expect([await documents.looks(), documents.fetched]).toEqual([[], []]);
  await page.keyboard.press("s");
  await expect(picture(page, "front")).toBeVisible();
  await expect(region(page, "The result")).toBeVisible();
  expect(await documents.looks()).toEqual([id]);
});

test("a retry's result replaces the one on show", async ({ page, documents }) => {
  const id = await documents.flagged("doc-1", { front: await photo(page, "ada") });
  await documents.enter("operator", `/processes/${id}`);
  await button(page, "Show the files").click();
  await expect(region(page, "The result")).toContainText("glare");
  for (const vendor of [documents.reader, documents.standby])
    vendor.answer({ json: { says: "suspect", seen: "glue" } });
  await documents.operator.post(`/processes/${id}/retry`, { reason: "A second opinion" });
  await expect(region(page, "The result")).toContainText("Seenglue");
});

test("a step that could not start says why", async ({ page, documents }) => {
  const id = await documents.flagged("doc-1", {}, { name: "No country" });
  const { next } = await documents.operator.post(`/processes/${id}/verdict`, { verdict: "Genuine", reason: "Fine" });
  await documents.enter("operator", `/processes/${next}`);
  await expect(headline(page)).toContainText(/has not started.*input\.country has no value/);
  await expect(region(page, "The whole case")).toContainText(/The case is at enrol, which waits for a person.*so far/);
});
