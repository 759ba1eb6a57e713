import type { APIRequestContext } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { Nginx } from "../support/nginx.ts";
import { Postgres } from "../support/postgres.ts";
import { freePort, Seawall } from "../support/seawall.ts";
import { stat } from "./stage.ts";

const RELOADS = 20;
const SUBMITTERS = 4;

test.use({ ignoreHTTPSErrors: true });

/** Submits without a pause until it is stopped, and never tries anything twice. */
class Load {
  accepted = 0;
  readonly failures: string[] = [];
  private isOn = true;
  private readonly loops: Promise<void>[];

  constructor(request: APIRequestContext, url: string, key: string) {
    const options = { data: { flow: "notice", input: {} }, headers: { authorization: `Bearer ${key}` } };
    this.loops = Array.from({ length: SUBMITTERS }, async () => {
      while (this.isOn) {
        const status = await request.post(`${url}/api/v1/processes`, options).then((reply) => reply.status(), String);
        if (status === 202) this.accepted++;
        else this.failures.push(String(status));
      }
    });
  }

  /** Returns once some more have been accepted, so that each change meets traffic. */
  async goOn(): Promise<void> {
    const before = this.accepted;
    await expect.poll(() => this.accepted, { intervals: [20] }).toBeGreaterThan(before + SUBMITTERS);
  }

  async stop(): Promise<void> {
    this.isOn = false;
    await Promise.all(this.loops);
  }
}

for (const path of ["", "/tools/seawall"]) {
  test(`reloads and a rolling restart fail no request, and a page stays live, at ${path || "/"}`, async ({
    start,
    startMock,
    page,
    request,
  }) => {
    const [postgres, url] = [await start(new Postgres()), `https://127.0.0.1:${await freePort()}${path}`];
    const vendor = await startMock({ status: 202 });
    const config = (round: number): string => `
      database = "${postgres.url}"
      public_url = "${url}"
      trusted_proxies = ["127.0.0.1"]
      flows.notice = { vendors = ["alpha"], safe_to_repeat = false, deadline = "${10 + round}m" }
      [vendors.alpha]
      base_url = "${vendor.url}"
      submit.json = { callback = "{{ callback_url }}" }
      submit.rules = [{ when = "status == 202", then = "pending" }]
      callback.verify = { scheme = "url" }
      callback.rules = [{ when = "true", then = "succeeded" }]`;
    const refusedCallbacks: string[] = [];
    vendor.answer(({ json }) => {
      void request
        .post(json.callback, { data: {} })
        .then((reply) => reply.status(), String)
        .then((status) => status === 200 || refusedCallbacks.push(String(status)));
      return { status: 202 };
    });
    const nodes = [await start(await Seawall.create(config(0), {})), await start(await Seawall.create(config(0), {}))];
    await start(
      new Nginx(
        new URL(url),
        nodes.map((node) => node.url),
      ),
    );

    const missing: string[] = [];
    page.on("response", (reply) => reply.status() === 404 && missing.push(reply.url()));
    const { username, password } = await nodes[0].addUser("ada", "admin");
    await page.goto(`${url}/flows/notice`);
    await page.getByLabel("Username").fill(username);
    await page.getByLabel("Password").fill(password);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("banner")).toContainText("Live");
    await page.evaluate(() => {
      const banner = document.querySelector("header");
      const note = (): unknown => banner?.textContent?.includes("Stale") && sessionStorage.setItem("was", "stale");
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
    });

    const load = new Load(request, url, await nodes[0].addKey("shop", "app"));
    for (let round = 1; round <= RELOADS; round++) {
      await load.goOn();
      expect(await nodes[round % 2].reload(config(round))).toBe(true);
    }
    for (const node of nodes) {
      await load.goOn();
      await node.stop();
      await load.goOn();
      await node.start();
    }
    await load.goOn();
    await load.stop();

    expect(load.failures).toEqual([]);
    await expect(stat(page, "Succeeded")).toHaveText(load.accepted.toLocaleString("en"));
    expect([vendor.requests.length, refusedCallbacks]).toEqual([load.accepted, []]);
    expect(await page.evaluate(() => sessionStorage.getItem("was"))).toBeNull();

    await page.getByRole("link", { name: "System" }).click();
    await expect(page).toHaveURL(`${url}/system`);
    await page.reload();
    await expect(page.getByText(`Config ${RELOADS + 1} has been in force since`)).toBeVisible();
    await expect(page.getByRole("row", { name: "Running" })).toHaveCount(2);
    expect(missing).toEqual([]);
  });
}
