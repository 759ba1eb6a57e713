import { expect, test } from "../support/fixtures.ts";
import { headline } from "./stage.ts";

function config(timeout: string, key = "first-key-0123"): string {
  return `
    flows.notice = { vendors = ["alpha"], safe_to_repeat = true }
    [vendors.alpha]
    base_url = "http://127.0.0.1:9"
    timeout = "${timeout}"
    headers.Authorization = "Bearer ${key}"
    submit = {}`;
}

test("an admin sees the config in force, what changed, and why a file was refused", async ({ startSeawall, page }) => {
  const seawall = await startSeawall(config("10s"));
  await seawall.signIn(page, "admin");
  await page.goto(`${seawall.url}/system`);
  await expect(page.getByText("Config 1 has been in force since")).toBeVisible();

  await seawall.reload(config("20s", "second-key-0123"));
  const inForce = page.getByRole("row", { name: "In force" });
  await expect(inForce).toContainText(/reloaded its file.*vendors\.alpha\.timeout went from 10s to 20s/s);
  await expect(inForce).toContainText("vendors.alpha.headers.Authorization has a new value");
  await expect(page.getByRole("main")).not.toContainText("key-0123");

  expect(await seawall.reload(config("<b>soon</b>"))).toBe(false);
  await expect(page.getByRole("row", { name: "Running" })).toContainText(/Its file was refused.*timeout/s);
  await expect(page.getByText("Config 2 has been in force since")).toBeVisible();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(headline(page)).toContainText("config");
  await page.getByRole("link", { name: "Audit" }).click();
  await expect(page.getByRole("row", { name: "config 2" })).toContainText("went from 10s to 20s");
});

test("nobody else sees the page", async ({ startSeawall, page }) => {
  const seawall = await startSeawall(config("10s"));
  await seawall.signIn(page, "operator");
  await page.goto(`${seawall.url}/system`);
  await expect(page.getByRole("alert")).toContainText("admin");
  await expect(page.getByRole("link", { name: "System" })).toHaveCount(0);
});
