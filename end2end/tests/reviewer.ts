// What a reviewer does, for the tests of the review desk.

import type { Page } from "@playwright/test";
import { region, title } from "./desk.ts";
import { expect } from "./stage.ts";

/** A little longer than the pause after which a key counts as a command again. */
export const PAUSE_MS = 700;

export async function expectHolding(page: Page, reference: string): Promise<void> {
  await expect(title(page)).toHaveText(reference);
  await expect(region(page, "You have this review")).toBeVisible();
}

/** Looks at the item, and then opens a dialog with its key. */
export async function choose(page: Page, key: string): Promise<void> {
  await page.waitForTimeout(PAUSE_MS);
  await page.keyboard.press(key);
  await expect(page.getByLabel("Reason")).toBeFocused();
}

export async function decide(page: Page, key: string): Promise<void> {
  await choose(page, key);
  await page.keyboard.press("Control+Enter");
}

export function toast(page: Page) {
  return page.locator(".toast");
}
