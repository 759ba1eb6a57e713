import { picture } from "./documents.ts";
import { button, expect, row, test } from "./stage.ts";

test("a visitor breaks and mends a vendor from the demo's panel", async ({ page, startDemo }) => {
  const demo = await startDemo();
  const api = await demo.api();
  await demo.signIn(page);
  await page.goto(demo.url);
  await button(page, "Demo controls").click();
  const panel = page.getByRole("complementary", { name: "Demo controls" });

  const { flows } = await api.get("/overview");
  const name = flows.find((flow: { name: string }) => flow.name.includes("order")).vendors[0];
  const state = async () => (await api.get("/demo")).vendors.find((vendor: { name: string }) => vendor.name === name);
  const control = panel.getByLabel(`${name} ·`);
  await control.selectOption("down");
  await expect(panel).toContainText("You are in charge");
  await expect(row(page, name)).toContainText("Open · next test");

  const [healthy] = (await state()).modes;
  await control.selectOption(healthy.id);
  await expect.poll(async () => (await state()).mode).toBe(healthy.id);

  await button(panel, "Start rush hour").click();
  await expect(button(panel, "End rush hour")).toBeVisible();
  expect((await api.get("/demo")).rush).toBe(true);
});

test("a visitor finds a specimen to review, and is told that the colleague is simulated", async ({
  page,
  startDemo,
}) => {
  const demo = await startDemo();
  await demo.signIn(page);
  await page.goto(`${demo.url}/reviews`);
  await button(page, "Demo controls").click();
  await expect(page.getByRole("complementary", { name: "Demo controls" })).toContainText("A colleague is simulated");

  await expect(page.getByRole("main")).toContainText("applicant-");
  await button(page, "Take next").click();
  await expect(picture(page, "front")).toHaveJSProperty("naturalWidth", 880);
});

test("an ordinary installation has no demo panel", async ({ page, stage }) => {
  await stage.visit("/");
  await expect(page.getByRole("banner")).toContainText("Live");
  await expect(button(page, "Demo controls")).toHaveCount(0);
});
