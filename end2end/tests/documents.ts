// The document check's installation: a vendor reads a document, a person sees what is flagged, and a second step follows.

import type { Locator, Page } from "@playwright/test";
import type { Api, Json } from "../support/api.ts";
import type { Mock } from "../support/mock.ts";
import type { Seawall } from "../support/seawall.ts";
import { test as base, expect } from "./stage.ts";

type Mocks = Record<"reader" | "standby" | "register" | "receiver", Mock>;

function config({ reader, standby, register, receiver }: Mocks): string {
  const publish = `{ url = "${receiver.url}/hooks", secret = "whsec_${Buffer.alloc(32, 7).toString("base64")}" }`;
  const reading = `{ method = "POST", path = "/read", json = { name = "{{ input.name }}" }, rules = [{ when = "status == 200", then = "succeeded", label = "body.says" }] }`;
  return `
[flows.identity]
vendors = ["reader", "standby"]
safe_to_repeat = true
review_when = "label == 'suspect' or result.confidence < 0.9"
search = ["input.name"]
show = { Applicant = "input.name", Confidence = "result.confidence" }
verdicts = [
  { label = "Genuine", state = "succeeded", result = { genuine = true } },
  { label = "Forged", state = "succeeded", result = { genuine = false } },
  { label = "Unreadable", state = "failed" },
]
next = [{ when = "label == 'Genuine' and input.country == 'UT'", flow = "enrol" }]
publish = ${publish}

[flows.sampled]
vendors = ["reader", "standby"]
safe_to_repeat = true
spot_check = 100

[flows.enrol]
vendors = ["register"]
safe_to_repeat = true
publish = ${publish}

[vendors.reader]
base_url = "${reader.url}"
submit = ${reading}

[vendors.standby]
base_url = "${standby.url}"
submit = ${reading}

[vendors.register]
base_url = "${register.url}"
submit = { method = "POST", path = "/enrol" }
`;
}

const READING = `{"says": "suspect", "confidence": 0.62, "holder": {"full_name": "ADA <b>SPECIMEN</b>", "born": "1990-04-01"},
  "number": 12345678901234567890, "expired": false, "warnings": ["glare", "odd \\": font"]}`;

export interface Documents extends Mocks {
  seawall: Seawall;
  app: Api;
  /** An operator's key named "robot". */
  operator: Api;
  /** Gives the id once it is flagged. */
  flagged(reference: string, files: Record<string, File>, input?: Json): Promise<string>;
  /** Gives the id once its result waits for a spot check. */
  sampled(reference: string, files?: Record<string, File>): Promise<string>;
  /** Signs in as "kim", and opens a page. */
  enter(role: "viewer" | "operator", path: string): Promise<void>;
  /** The ids of what people have looked at, once for each entry of the audit log. */
  looks(): Promise<string[]>;
  /** The paths of the files that the browser has asked for. */
  fetched: string[];
}

export const test = base.extend<{ documents: Documents }>({
  documents: async ({ page, startMock, startSeawall }, use) => {
    const mocks = {
      reader: await startMock({ body: READING }),
      standby: await startMock({ body: READING }),
      register: await startMock(),
      receiver: await startMock(),
    };
    const seawall = await startSeawall(config(mocks));
    const [app, operator] = [await seawall.api("app"), await seawall.api("operator", "robot")];
    const applicant = { name: "Ada Specimen", country: "UT" };
    const reach = async (state: string, submitted: Promise<Json>): Promise<string> =>
      (await app.waitForState((await submitted).id, state)).id;
    const fetched: string[] = [];
    page.on("request", (request) => fetched.push(...(request.url().match(/p_\w+\/files\/\w+/) ?? [])));
    await use({
      ...mocks,
      seawall,
      app,
      operator,
      fetched,
      flagged: (reference, files, input = applicant) =>
        reach("review", app.upload({ flow: "identity", reference, input }, files)),
      sampled: (reference, files = {}) =>
        reach("succeeded", app.upload({ flow: "sampled", reference, input: applicant }, files)),
      async enter(role, path) {
        await seawall.signIn(page, role, "kim");
        await page.goto(seawall.url + path);
        await expect(page.getByRole("navigation")).toBeVisible();
      },
      looks: async () => (await operator.get("/audit?action=reveal")).items.map(({ target }: Json) => target).sort(),
    });
  },
});

export function picture(page: Page, name: string): Locator {
  return page.getByRole("img", { name: `The file ${name}` });
}
