// No slip of the keys or the mouse decides anything.

import type { Page } from "@playwright/test";
import { type Desk, test, title } from "./desk.ts";
import { choose, decide, expectHolding, PAUSE_MS, toast } from "./reviewer.ts";
import { button, expect } from "./stage.ts";

const SEED = Number(process.env.SEAWALL_KEYS_SEED ?? 1);
const SEQUENCES = 80;

/** What people have done to processes. A reveal changes nothing. */
async function actionsOnProcesses(desk: Desk): Promise<string[]> {
  const { items } = await desk.operator.get("/audit?actor=kim&limit=500");
  return items.map((entry: { action: string }) => entry.action).filter((action: string) => action !== "reveal");
}

test("a corrected digit and an order number give no verdict, and the toast names the one given", async ({
  page,
  desk,
}) => {
  const [id] = await desk.reviews("doc-1");
  await desk.enter(page, "kim", "operator", "/reviews");
  await page.keyboard.press("n");
  await expectHolding(page, "doc-1");
  const dialog = page.getByRole("dialog");

  for (const [first, rest] of ["12", "10023"].map((keys) => [keys[0], keys.slice(1)])) {
    await choose(page, first);
    await page.keyboard.type(`${rest}\n`);
    await expect(dialog).toContainText("That key does not confirm");
    await page.keyboard.press("Control+Enter");
    await expect(dialog).toContainText(`“${rest}” is not a reason`);
    await page.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  }
  expect(await actionsOnProcesses(desk)).toEqual([]);

  await decide(page, "2");
  await expect(title(page)).toHaveText("Reviews");
  await expect(toast(page)).toHaveText("doc-1 is marked as “Forged”. Nothing is left for you to take.");
  expect((await desk.app.get(`/processes/${id}`)).label).toBe("Forged");
});

test("the letters of a word, and keys meant for the item before, press no button", async ({ page, desk }) => {
  await desk.reviews("doc-1", "doc-2", "doc-3");
  await desk.enter(page, "kim", "operator", "/reviews");
  await page.keyboard.press("n");
  await expectHolding(page, "doc-1");
  // With the page's clock held, all keys come in one burst however slow the machine is.
  await page.clock.setFixedTime(Date.now());

  await decide(page, "1");
  await expectHolding(page, "doc-2");
  for (const key of ["1", "Control+Enter"]) await page.keyboard.press(key);
  await expect(page.locator("dialog")).toHaveCount(0);

  await page.clock.setFixedTime(Date.now() + PAUSE_MS);
  await page.keyboard.type("Ivan Novak ORD-1001\n");
  await expect(page.locator("dialog")).toHaveCount(0);
  await expectHolding(page, "doc-2");
  const { items } = await desk.operator.get("/audit?actor=kim");
  expect(items.map((entry: { action: string }) => entry.action)).toEqual(["resolve"]);
});

test("a held Ctrl+Enter and a double click confirm nothing, and a screen reader's click does", async ({
  page,
  desk,
}) => {
  const [id] = await desk.reviews("doc-1");
  await desk.enter(page, "kim", "operator", `/processes/${id}`);
  const confirm = button(page, "Give this verdict");
  const sent: string[] = [];
  page.on("request", (request) => request.url().endsWith("/verdict") && sent.push(request.url()));

  await expect(button(page, "Forged")).toBeVisible();
  await page.keyboard.down("Enter");
  await button(page, "Forged").click();
  await confirm.hover();
  await page.keyboard.down("Control");
  await page.keyboard.down("Enter");
  for (const key of ["Enter", "Control"]) await page.keyboard.up(key);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByLabel("Reason").fill("Glued photo");
  expect(sent).toEqual([]);

  await confirm.dispatchEvent("click");
  await expect(toast(page)).toContainText("Forged");
});

/** Mulberry32. */
function seeded(seed: number): <T>(choices: T[]) => T {
  let state = seed;
  return (choices) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return choices[((mixed ^ (mixed >>> 14)) >>> 0) % choices.length];
  };
}

const COMMANDS = [..."123123rtcpnv"];
const KEYS = ["Enter", "Enter", "NumpadEnter", "Shift+Enter", "Tab", "Tab", "Shift+Tab", "Space", "Space"];
const RARE_KEYS = ["Escape", "ArrowDown", "ArrowUp", "Backspace", "Home", "Control+m", "Control+j"];
/** Order numbers, sentences, and what barcode scanners send. */
const TEXTS = ["10023\n", "ORD-1001\n", "call back", "thanks, 2 more\n", "8801234\t\t\n", "C-77\n\n", "2\t\t "];
/** The way through each dialog, which chance alone would seldom find. */
const FORCED = ["x", "Shift+Tab", "Space", "Tab", "Tab", "Tab"];

async function stray(page: Page, pick: ReturnType<typeof seeded>): Promise<void> {
  const press = async (key: string): Promise<void> => page.keyboard.press(key);
  const moves = [
    () => press(pick(COMMANDS)),
    () => press(pick(KEYS)),
    () => press(pick(KEYS)),
    () => press(pick(RARE_KEYS)),
    async () => {
      for (const letter of pick(TEXTS)) await press(letter === "\t" ? "Tab" : letter);
    },
    async () => {
      for (const key of [...FORCED, pick(["Enter", "Space"])]) await press(key);
    },
    async () => {
      const held = pick(["Enter", "Space", "Tab", "1"]);
      for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down(held);
      await page.keyboard.up(held);
    },
  ];
  await press(pick([...COMMANDS, "Tab"]));
  for (let left = pick([1, 2, 3, 5]); left > 0; left--) {
    // A person is slower than a frame, and a scanner is not.
    if (pick([true, true, false])) await page.evaluate(() => new Promise(requestAnimationFrame));
    await pick(moves)();
  }
}

test(`random runs of ordinary keys decide nothing (SEAWALL_KEYS_SEED=${SEED})`, async ({ page, desk }) => {
  test.slow();
  const ids = [...(await desk.reviews("doc-1", "doc-2")), await desk.notice("order-1")];
  const versions = (): Promise<number[]> =>
    Promise.all(ids.map(async (id) => (await desk.app.get(`/processes/${id}`)).version));
  const before = await versions();
  let nearMisses = 0;
  await page.exposeFunction("countNearMiss", () => nearMisses++);
  await page.addInitScript(
    `addEventListener("submit", (event) => event.target.closest("dialog") && countNearMiss(), true)`,
  );
  // Tab reaches the ways out too, and the runs must go on.
  await page.route("**/session", (route) => (route.request().method() === "DELETE" ? route.abort() : route.fallback()));
  await page.clock.install();
  await desk.enter(page, "kim", "operator", "/reviews");

  const pick = seeded(SEED);
  for (let run = 0; run < SEQUENCES; run++) {
    // The last quarter is thrown at a finished process, which can be sent again, republished and marked as wrong.
    const [id, reference] = run < SEQUENCES * 0.75 ? [ids[0], "doc-1"] : [ids[2], "order-1"];
    await page.bringToFront();
    await expect(async () => {
      await page.evaluate((path) => {
        document.querySelector("dialog")?.close();
        if (location.pathname !== path) {
          history.pushState(null, "", path);
          dispatchEvent(new PopStateEvent("popstate"));
        }
        document.querySelector("main")?.focus();
      }, `/processes/${id}`);
      await expect(page.locator("dialog")).toHaveCount(0, { timeout: 1000 });
      await expect(title(page)).toHaveText(reference, { timeout: 3000 });
    }).toPass();
    await page.clock.fastForward(PAUSE_MS);
    await stray(page, pick);
  }

  expect(await actionsOnProcesses(desk)).toEqual([]);
  expect(await versions()).toEqual(before);
  expect(nearMisses, "keys that would have confirmed an ordinary form").toBeGreaterThan(SEQUENCES / 4);
});
