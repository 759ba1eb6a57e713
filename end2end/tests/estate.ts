// A large installation: many flows over many vendors, all behind one mock that tells them apart by path.

import type { Api } from "../support/api.ts";
import type { Mock, Script } from "../support/mock.ts";
import type { Seawall } from "../support/seawall.ts";
import { test as base } from "./stage.ts";

const JOBS =
  "address-check alimtalk card-payment document-check email login-code order-notice payout push receipt refund voucher";
const FIRMS = "aster birch cedar dune elm fern gale heath iris juniper kelp larch moss nettle oak";

export interface Estate {
  seawall: Seawall;
  mock: Mock;
  operator: Api;
  flows: string[];
  /** A flow's vendors, in priority. */
  vendorsOf(flow: string): string[];
  /** How a vendor answers from now on. */
  set(vendor: string, script: Script): void;
  submit(flow: string, count: number): Promise<void>;
  /** Makes `refund` fail, `order-notice` meet errors, and `voucher` wait behind its rate. */
  makeThreeTroubles(): Promise<void>;
}

function numbered(words: string, count: number): string[] {
  const names = words.split(" ");
  const name = (n: number) =>
    names[n % names.length] + (n < names.length ? "" : `-${Math.floor(n / names.length) + 1}`);
  return Array.from({ length: count }, (_, n) => name(n));
}

export const test = base.extend<{ startEstate: (flows: number, vendors: number) => Promise<Estate> }>({
  startEstate: ({ page, startMock, startSeawall }, use) =>
    use(async (flowCount, vendorCount) => {
      const [flows, vendors] = [numbered(JOBS, flowCount), numbered(FIRMS, vendorCount)];
      const vendorsOf = (flow: string) => {
        const own = vendors.filter((_, n) => n % flowCount === flows.indexOf(flow));
        return own.length > 0 ? own : [vendors[flows.indexOf(flow) % vendorCount]];
      };
      const scripts = new Map<string, Script>();
      const mock = await startMock((request) => {
        const script = scripts.get(request.path.slice(1)) ?? {};
        return typeof script === "function" ? script(request) : script;
      });
      const flowTable = (flow: string) => `[flows.${flow}]
vendors = ${JSON.stringify(vendorsOf(flow))}
safe_to_repeat = true
retry = { first = "50ms", max = "100ms" }`;
      const vendorTable = (vendor: string) => `[vendors.${vendor}]
base_url = "${mock.url}"
submit = { path = "/${vendor}" }
${flows.includes("voucher") && vendor === vendorsOf("voucher")[0] ? 'rate = "1/s"' : ""}`;
      const seawall = await startSeawall([...flows.map(flowTable), ...vendors.map(vendorTable)].join("\n"));
      const [app, operator] = [await seawall.api("app"), await seawall.api("operator", "robot")];
      await seawall.signIn(page, "operator", "kim");

      const set = (vendor: string, script: Script) => void scripts.set(vendor, script);
      const submit = async (flow: string, count: number) => {
        for (let n = 0; n < count; n++) await app.submit({ flow, input: {} });
      };
      const makeThreeTroubles = async () => {
        let calls = 0;
        set(vendorsOf("refund")[0], { status: 400 });
        set(vendorsOf("order-notice")[0], () => ({ status: ++calls % 3 === 0 ? 503 : 200 }));
        await Promise.all([submit("refund", 60), submit("order-notice", 30), submit("voucher", 86)]);
      };
      return { seawall, mock, operator, flows, vendorsOf, set, submit, makeThreeTroubles };
    }),
});
