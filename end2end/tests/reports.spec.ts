import { readFile } from "node:fs/promises";
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import type { Api } from "../support/api.ts";
import type { Mock } from "../support/mock.ts";
import type { Seawall } from "../support/seawall.ts";
import { test as base, button, confirm, expect, expectAudited, headline, stat } from "./stage.ts";

interface Morning {
  seawall: Seawall;
  operator: Api;
  chat: Mock;
  /** A process that alpha judged genuine. */
  judged: string;
  visit(path: string): Promise<void>;
}

/** Alpha answers four checks and goes down; beta takes one over, and then fails three, which miss the SLA. */
const test = base.extend<{ morning: Morning }>({
  morning: async ({ page, startMock, startSeawall }, use) => {
    const alpha = await startMock(({ json }) => ({ json: { verdict: json.verdict } }));
    const [beta, chat] = [await startMock({ json: { verdict: "genuine" } }), await startMock()];
    const submit = `submit = { method = "POST", path = "/", rules = [{ when = "status == 200", then = "succeeded", label = "body.verdict" }] }`;
    const seawall = await startSeawall(`
alerts = { url = "${chat.url}" }

[flows.check]
vendors = ["alpha", "beta"]
safe_to_repeat = true
on_exhausted = "fail"
deadline = "2h"
retry = { attempts = 1 }
sla = { within = "1h", percent = 90 }

[vendors.alpha]
base_url = "${alpha.url}"
breaker = { consecutive = 4, open_for = "1h" }
${submit}

[vendors.beta]
base_url = "${beta.url}"
${submit}
`);
    const [app, operator] = [await seawall.api("app"), await seawall.api("operator")];
    const run = async (reference: string, state: string, verdict = "genuine"): Promise<string> => {
      const { id } = await app.submit({ flow: "check", reference, input: { verdict } });
      await operator.waitForState(id, state);
      return id;
    };
    const judged = await run("passport-1", "succeeded");
    for (const verdict of ["genuine", "genuine", "<b>위조</b>"]) await run("passport", "succeeded", verdict);
    alpha.answer({ status: 503 });
    await run("=여권", "succeeded");
    beta.answer({ status: 503 });
    for (const number of [1, 2, 3]) await run(`lost-${number}`, "failed");

    await seawall.signIn(page, "admin", "kim");
    const visit = async (path: string): Promise<void> => void (await page.goto(seawall.url + path));
    await use({ seawall, operator, chat, judged, visit });
  },
});

test.use({ timezoneId: "Asia/Seoul" });

function region(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

async function download(page: Page, label: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: label }).click()]);
  expect(file.suggestedFilename()).toMatch(/^seawall-.*\.csv$/);
  return readFile(await file.path(), "utf8");
}

test("the SLA page gives the verdict in the reader's days, exports, prints, and leads to the misses", async ({
  page,
  morning,
}) => {
  await morning.visit("/sla");
  await expect(headline(page)).toContainText("check is below its target.");
  const figures = { "On time": "62.5%", Target: "90%", "Error budget left": "3 over", "Burn rate": "3.8×", Met: "5" };
  for (const [label, value] of Object.entries(figures)) await expect(stat(page, label)).toHaveText(value);

  await page.getByLabel("Range").selectOption("Yesterday");
  await expect(page).toHaveURL(/period=yesterday/);
  await expect(page.getByRole("main")).toContainText(/00:00 to .* 00:00 \(Asia\/Seoul\)/);
  await page.getByLabel("Range").selectOption("Choose times…");
  await page.getByLabel("Until", { exact: true }).fill("2020-01-01");
  await expect(headline(page)).toContainText("Nothing has met or missed");
  await page.getByLabel("Range").selectOption("Last 13 months");
  await expect(page.getByRole("slider", { name: "Accepted per month" })).toBeVisible();
  expect(await download(page, "Export CSV")).toMatch(/^\ufeffrow,.*\r\ntotal,check,.*T00:00:00.000\+09:00,.*,8,5,3,/);

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("navigation")).toBeHidden();
  await expect(button(page, "Print")).toBeHidden();
  await expect(stat(page, "Met")).toHaveCSS("color", "rgb(22, 32, 42)");
  await page.emulateMedia({ media: "screen" });

  await page.getByRole("link", { name: "Every vendor was tried and failed" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/lost-3/, /lost-2/, /lost-1/]);
});

test("a vendor's history shows its outage, errors and verdicts, and exports its attempts", async ({
  page,
  morning,
}) => {
  await morning.visit("/vendors/alpha");
  await page.getByRole("link", { name: "History" }).click();
  await expect(stat(page, "Moved away by failover")).toHaveText("50%");
  await expect(region(page, "Outages").locator("tbody td")).toHaveText([/\d:\d\d/, /so far/, "4", "4", "3 of 8"]);
  await expect(region(page, "Commonest errors").getByRole("listitem")).toHaveText(["HTTP 5034"]);
  await expect(region(page, "Verdicts").getByRole("listitem")).toHaveText(["genuine3", "<b>위조</b>1"]);
  await expect(region(page, "Events")).toContainText("Breaker opened");
  await expect(page.locator(".chart").first().locator(".mark")).toHaveCount(1);
  expect(await download(page, "Export attempts")).toMatch(/,'=여권,.*,503,.*,beta,succeeded,/);
});

test("a result marked as wrong counts beside the priority button, which can be set to expire", async ({
  page,
  morning,
}) => {
  await morning.visit(`/processes/${morning.judged}`);
  await button(page, "Mark as wrong").click();
  await confirm(page, "Mark as wrong", "위조 여권");
  await expect(region(page, "Was the result right?")).toContainText("Marked wrong by kim");
  await expect(headline(page)).toContainText("Verdict: genuine");

  await morning.visit("/flows/check");
  await expect(page.locator("tbody tr")).toHaveText([/alpha25% \(1 of 4\)genuine 75%/, /beta0% \(0 of 1\)/]);
  await button(page, "Switch priority").click();
  await expect(page.getByRole("dialog")).toContainText("25% (1 of 4)");
  await page.getByLabel("How long").selectOption("For 1 hour");
  await confirm(page, "Put beta first", "It passed a forgery");
  await expect(page.locator("tbody tr")).toHaveText([/beta/, /alpha/]);
  await expect(page.locator(".override")).toContainText(/until .*\d:\d\d/);

  await morning.visit(`/processes/${morning.judged}`);
  await button(page, "Take the mark back").click();
  await confirm(page, "Take it back", "It was real");
  await expect(button(page, "Mark as wrong")).toBeVisible();
  await expectAudited(page, "kim", "Mark wrong", "위조 여권");
  expect(await download(page, "Export CSV")).toMatch(/\+09:00,kim,mark_wrong,process,p_\w+,위조 여권,/);
});

test("open alerts show in the dashboard and link to their pages, and an admin sends a test", async ({
  page,
  morning,
}) => {
  await morning.visit("/");
  await expect(region(page, "Needs attention (2)")).toContainText("check is missing its SLA");
  await page.getByRole("navigation").getByRole("link", { name: "Alerts 2" }).click();
  await expect(region(page, "Open")).toContainText("beta has taken over check");

  await morning.chat.waitFor(2);
  await button(page, "Send a test").click();
  await expect(page.locator(".toast")).toHaveText("The test was delivered.");
  expect(morning.chat.requests.at(-1)?.json).toMatchObject({ kind: "test", resolved: false });
  morning.chat.answer({ status: 403 });
  await button(page, "Send a test").click();
  await expect(page.getByRole("alert")).toContainText("403");

  await page.goto(morning.chat.requests.find(({ json }) => json.kind === "sla_burning")?.json.link);
  await expect(headline(page)).toContainText("check is below its target.");
});

test("the lead's pages pass axe in both themes, and fit a phone", async ({ page, morning }) => {
  await morning.operator.post(`/processes/${morning.judged}/wrong`, { reason: "A forgery" });
  const stops = {
    "/sla?period=custom": "Every vendor was tried",
    "/vendors/alpha?period=7d": "A forgery",
    "/flows/check": "1 of 4",
    "/alerts": "SLA burning",
    [`/processes/${morning.judged}`]: "Marked wrong",
  };
  for (const [path, shows] of Object.entries(stops)) {
    await morning.visit(path);
    await expect(page.getByRole("main")).toContainText(shows);
    for (const [colorScheme, width] of [
      ["dark", 360],
      ["light", 1280],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`);
      expect.soft(found, `${path}, ${colorScheme}`).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(width);
    }
  }
});
