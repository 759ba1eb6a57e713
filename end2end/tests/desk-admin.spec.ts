import { Api, signIn } from "../support/api.ts";
import { row, test, title } from "./desk.ts";
import { button, confirm, expect } from "./stage.ts";

const PASSWORD = "a long new passphrase";

test("an admin adds, promotes and disables a user, and the audit log shows it", async ({ page, otherPage, desk }) => {
  await desk.enter(page, "root", "admin", "/admin");
  await button(page, "Add user").click();
  await page.getByLabel("Name").fill("lee");
  await page.getByLabel("Password").fill(PASSWORD);
  await confirm(page, "Add the user", "New colleague");
  await button(row(page, "lee"), "Change role").click();
  await page.getByLabel("Reason").fill("Trained");
  await button(page, "Change the role").click();
  await expect(page.getByRole("dialog")).toContainText("lee has the role Viewer already");
  await page.getByRole("combobox").selectOption("operator");
  await confirm(page, "Change the role", "Trained");
  await button(row(page, "lee"), "Set password").click();
  await page.getByLabel("Password (").fill(`${PASSWORD}!`);
  await confirm(page, "Set the password", "Forgot it");

  await signIn(otherPage, desk.seawall.url, { username: "lee", password: `${PASSWORD}!` });
  await otherPage.goto(`${desk.seawall.url}/admin`);
  await expect(otherPage.getByRole("main")).toContainText("For admins only");
  await button(row(page, "lee"), "Disable").click();
  await confirm(page, "Disable the user", "Left");
  await expect(title(otherPage)).toHaveText("Sign in");
  await expect(row(page, "lee")).toContainText("Disabled");

  await button(row(page, "root"), "Disable").click();
  await page.getByLabel("Reason").fill("Leaving too");
  await button(page, "Disable the user").click();
  await expect(page.getByRole("dialog")).toContainText("root is the last enabled admin");
  await button(page, "Go back").click();

  await row(page, "lee").getByRole("link").click();
  await expect(page.getByLabel("Target")).toHaveValue("lee");
  await page.getByLabel("Who").fill("root");
  await page.getByLabel("Who").blur();
  await page.getByLabel("Action").selectOption("change_role");
  await expect(page.locator("tbody tr")).toHaveText([/root.*Trained.*viewer.*operator/]);
  await page.getByLabel("Until", { exact: true }).fill("2020-01-01");
  await expect(page.getByRole("main")).toContainText("No entry matches");
});

test("a new key is shown once and works until it is revoked", async ({ page, desk }) => {
  await desk.enter(page, "root", "admin", "/admin");
  await button(page, "Add key").click();
  await page.getByLabel("Name").fill("shop");
  await page.getByLabel("May use").selectOption("notice");
  await confirm(page, "Add the key", "The new shop");
  await button(page, "Copy").click();
  await expect(page.locator(".toast")).toHaveText("Copied.");
  await page.context().grantPermissions(["clipboard-read"]);
  const shop = Api.withKey(desk.seawall.url, await page.evaluate(() => navigator.clipboard.readText()));
  const submit = async (flow: string): Promise<number> =>
    (await shop.send("POST", "/processes", { flow, input: {} })).status;
  expect([await submit("notice"), await submit("check")]).toEqual([202, 403]);
  await button(page, "I have copied it").click();
  await expect(page.getByRole("main")).not.toContainText("swk_");

  await button(row(page, "shop"), "Revoke").click();
  await confirm(page, "Revoke the key", "It leaked");
  expect(await submit("notice")).toBe(401);
  await expect(row(page, "shop")).toContainText("Revoked");
});

test("a viewer changes their own password and stays signed in", async ({ page, desk }) => {
  const user = await desk.seawall.signIn(page, "viewer", "vera");
  await page.goto(desk.seawall.url);
  await page.getByRole("link", { name: "Change password" }).click();
  const change = async (current: string, again: string): Promise<void> => {
    await page.getByLabel("Current password").fill(current);
    await page.getByLabel("New password (").fill(PASSWORD);
    await page.getByLabel("New password again").fill(again);
    await button(page, "Change password").click();
  };
  await change(user.password, "a slip");
  await expect(page.getByRole("alert")).toContainText("differ");
  await change("not this", PASSWORD);
  await expect(page.getByRole("alert")).toContainText("The current password is wrong");
  await change(user.password, PASSWORD);
  await expect(page.getByText("Your password is changed.")).toBeVisible();

  await page.getByRole("link", { name: "Reviews" }).click();
  await desk.reviews("doc-1");
  await expect(row(page, "doc-1")).toBeVisible();
  await Api.withSession(desk.seawall.url, { username: "vera", password: PASSWORD });
});
