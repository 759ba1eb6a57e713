import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect } from "./stage.ts";

/** Once the page `shows` a text, it must pass axe in both themes and fit a phone. */
export function inspector(page: Page) {
  return async (where: string, shows: string): Promise<void> => {
    await expect(page.getByText(shows).first()).toBeVisible();
    for (const [colorScheme, width] of [["dark", 360] as const, ["light", 1280] as const]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`);
      expect.soft(found, `${where}, ${colorScheme}`).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), where).toBeLessThanOrEqual(width);
    }
  };
}
