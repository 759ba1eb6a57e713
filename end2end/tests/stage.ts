// What the dashboard's tests share: one installation with mock vendors, and a watch on the browser's console.

import type { Locator, Page } from "@playwright/test";
import type { Api, Submission } from "../support/api.ts";
import { test as base, expect } from "../support/fixtures.ts";
import type { Mock } from "../support/mock.ts";
import type { Seawall } from "../support/seawall.ts";

export { expect };

const HOOK_SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

type Mocks = Record<"alpha" | "beta" | "bank" | "scanner" | "narrow" | "receiver", Mock>;

function config({ alpha, beta, bank, scanner, narrow, receiver }: Mocks): string {
  return `
[flows.notice]
vendors = ["alpha", "beta"]
safe_to_repeat = true
retry = { attempts = 2, first = "50ms", max = "100ms" }
search = ["input.to"]
publish = { url = "${receiver.url}/hooks", secret = { env = "HOOK_SECRET" } }

[flows.patient]
vendors = ["beta"]
safe_to_repeat = true
stuck_after = "1s"
retry = { attempts = 5, first = "10m", max = "10m" }

[flows.payment]
vendors = ["bank"]
safe_to_repeat = false

[flows.check]
vendors = ["scanner"]
safe_to_repeat = true

[flows.rush]
vendors = ["narrow"]
safe_to_repeat = true

[vendors.alpha]
base_url = "${alpha.url}"
breaker = { consecutive = 3, open_for = "4s", probes = 1 }
submit = { method = "POST", path = "/send" }

[vendors.beta]
base_url = "${beta.url}"
submit = { method = "POST", path = "/send" }

[vendors.bank]
base_url = "${bank.url}"
submit = { method = "POST", path = "/pay" }

[vendors.narrow]
base_url = "${narrow.url}"
pool = { core = 1, max = 1 }
submit = { method = "POST", path = "/send" }

[vendors.scanner]
base_url = "${scanner.url}"
submit = { method = "POST", path = "/scan", json = { notify = "{{ callback_url }}" }, ref = "body.id" }
callback = { verify = { scheme = "url" }, rules = [{ when = "body.state == 'done'", then = "succeeded" }] }

[vendors.scanner.poll]
after = "1s"
every = "1s"
method = "GET"
path = "/scan/{{ ref }}"
rules = [{ when = "body.state == 'done'", then = "succeeded" }]
`;
}

export interface Stage extends Mocks {
  seawall: Seawall;
  /** An operator's key named "robot". */
  operator: Api;
  submit(flow: string, reference: string, more?: Partial<Submission>): Promise<string>;
  /** Gives the id of a new process once it is in `state`. */
  processIn(state: "succeeded" | "retrying" | "review" | "waiting", reference: string): Promise<string>;
  /** Opens a page of the dashboard as the operator "kim". */
  visit(path: string): Promise<void>;
}

/** Chromium logs every refused or failed request, and these tests cause some on purpose. */
const EXPECTED_NOISE = /^Failed to load resource: (the server responded with a status of 4|net::ERR_)/;

export const test = base.extend<{ stage: Stage; quietConsole: undefined }>({
  // A panic, or anything that the Content-Security-Policy blocks, fails whichever test met it.
  quietConsole: [
    async ({ context }, use) => {
      const complaints: string[] = [];
      context.on("weberror", (error) => complaints.push(String(error.error())));
      context.on("console", (message) => {
        const isComplaint = ["error", "warning"].includes(message.type()) && !EXPECTED_NOISE.test(message.text());
        if (isComplaint) complaints.push(message.text());
      });
      await use(undefined);
      expect(complaints, "the browser's console").toEqual([]);
    },
    { auto: true },
  ],

  stage: async ({ page, startMock, startSeawall }, use) => {
    const mocks: Mocks = {
      alpha: await startMock({ json: { sent: "by alpha" } }),
      beta: await startMock(({ json }) => ({ status: json?.fail ? 503 : 200 })),
      bank: await startMock({ status: 500 }),
      scanner: await startMock({ json: { id: "scan-1", state: "working" } }),
      narrow: await startMock(),
      receiver: await startMock(),
    };
    const seawall = await startSeawall(config(mocks), { HOOK_SECRET });
    const [app, operator] = [await seawall.api("app"), await seawall.api("operator", "robot")];
    const submit: Stage["submit"] = async (flow, reference, more) =>
      (await app.submit({ flow, reference, input: { reference }, ...more })).id;
    let signedIn: Promise<unknown> | undefined;

    await use({
      ...mocks,
      seawall,
      operator,
      submit,
      async processIn(state, reference) {
        const flow = { succeeded: "notice", retrying: "patient", review: "payment", waiting: "check" }[state];
        const id = await submit(flow, reference, { input: { reference, fail: state === "retrying" } });
        await operator.waitForState(id, state);
        return id;
      },
      async visit(path) {
        signedIn ??= seawall.signIn(page, "operator", "kim");
        await signedIn;
        await page.goto(seawall.url + path);
        await expect(page.getByRole("navigation")).toBeVisible();
      },
    });
  },
});

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

/** A flow's or a vendor's row on the overview. */
export function row(page: Page, name: string): Locator {
  return page.locator(".health tbody tr").filter({ has: page.getByRole("link", { name, exact: true }) });
}

/** The cell of a row that is under this heading. */
export function cell(row: Locator, title: string): Locator {
  return row.locator(`td[data-title="${title}"]`);
}

export function headline(page: Page): Locator {
  return page.locator(".headline");
}

/** The figure under a label. */
export function stat(within: Page | Locator, label: string): Locator {
  return within.locator(`.stat:has(dt:text-is("${label}")) dd`);
}

/** Gives the open dialog its reason, confirms it, and waits until it has worked. */
export async function confirm(page: Page, label: string, reason: string): Promise<void> {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  await button(dialog, label).click();
  await expect(dialog).toBeHidden();
}

/** Opens the audit log, and expects a row with all these texts. */
export async function expectAudited(page: Page, ...texts: string[]): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: "Audit log" }).click();
  const rows = texts.reduce((found, hasText) => found.filter({ hasText }), page.getByRole("row"));
  await expect(rows).toHaveCount(1);
}
