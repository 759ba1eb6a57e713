import { button, expect, headline, row, test } from "./stage.ts";

test("signing in leads to the page that was asked for, and a wrong password says so", async ({ page, stage }) => {
  const { username, password } = await stage.seawall.addUser("lee", "operator");
  await page.goto(`${stage.seawall.url}/processes?state=failed`);
  await expect(page).toHaveTitle("Sign in · Seawall");
  await expect(page.getByLabel("Username")).toBeFocused();

  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill("not the password");
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toContainText("Not signed in");

  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("Processes · Seawall");
  await expect(page.getByLabel("State")).toHaveValue("failed");
});

test("signing out in one tab signs out the others", async ({ page, context, stage }) => {
  await stage.visit("/");
  const other = await context.newPage();
  await other.goto(`${stage.seawall.url}/vendors`);
  await button(other, "Sign out").click();

  await expect(button(other, "Sign in")).toBeVisible();
  await expect(button(page, "Sign in")).toBeVisible();
  expect((await page.request.get(`${stage.seawall.url}/api/v1/overview`)).status()).toBe(401);
});

test("a page goes to sign-in by itself when its session ends", async ({ page, stage }) => {
  await stage.processIn("succeeded", "order-1");
  await stage.visit("/processes");
  await expect(page.getByText("order-1")).toBeVisible();

  await stage.seawall.cli(["user", "disable", "kim"]);
  await expect(page.getByText("Your session has ended")).toBeVisible();
  await expect(page.getByText("order-1")).toBeHidden();
});

test("a viewer sees everything but the payload, can press nothing, and is told why", async ({ page, stage }) => {
  const id = await stage.processIn("review", "payment-1");
  await stage.seawall.signIn(page, "viewer");

  await page.goto(stage.seawall.url);
  await expect(button(row(page, "notice"), "Switch priority")).toBeDisabled();
  await expect(button(row(page, "alpha"), "Pause")).toBeDisabled();

  for (const path of ["/", `/processes/${id}`, "/vendors/alpha", "/flows/notice"]) {
    await page.goto(stage.seawall.url + path);
    await expect(headline(page)).toBeVisible();
    await expect(page.getByText("Changing things takes the operator role")).toBeVisible();
    await expect(page.locator("main button:disabled")).not.toHaveCount(0);
    await expect(page.locator("main button:enabled")).toHaveCount(0);
  }

  const { url } = stage.seawall;
  const options = { data: { reason: "by hand", force: true }, headers: { origin: url } };
  expect((await page.request.post(`${url}/api/v1/processes/${id}/cancel`, options)).status()).toBe(403);
  expect((await stage.operator.get(`/processes/${id}`)).state).toBe("review");
});
