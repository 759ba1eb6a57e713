import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Api, type Json, type Submission } from "../support/api.ts";
import { run } from "../support/binary.ts";
import { test as base } from "../support/fixtures.ts";
import type { Received } from "../support/mock.ts";

export const AWKWARD = "주문 \"팝콘\" & '콜라'\n{{ secrets.token }} 100% a+b=c 🍿";

export const SECRETS = {
  TWILIO_AUTH_TOKEN: "twilio-auth-token",
  VONAGE_API_SECRET: "vonage-api-secret",
  SOLAPI_API_SECRET: "solapi-api-secret",
  SOLAPI_WEBHOOK_SECRET: "solapi-webhook-secret",
  NHN_SECRET_KEY: "nhn-secret-key",
  NHN_WEBHOOK_SIGNATURE: "nhn-webhook-signature",
  AZURE_DI_KEY: "azure-di-key",
  ONFIDO_API_TOKEN: "onfido-api-token",
  ONFIDO_WEBHOOK_TOKEN: "onfido-webhook-token",
  MINDEE_API_KEY: "mindee-api-key",
  SUMSUB_APP_TOKEN: "sumsub-app-token",
  SUMSUB_SECRET_KEY: "sumsub-secret-key",
  SUMSUB_WEBHOOK_SECRET: "sumsub-webhook-secret",
  STRIPE_SECRET_KEY: "sk_test_seawall",
  STRIPE_WEBHOOK_SECRET: "whsec_stripeSigningSecret",
};

export const TWILIO_SID = `AC${"a".repeat(32)}`;

/** Seawall, running what `seawall init --vendor` wrote. */
export class ReadyMade {
  readonly api: Api;

  constructor(
    readonly url: string,
    private readonly key: string,
  ) {
    this.api = Api.withKey(url, key);
  }

  /** Submits, and gives the process once it is in `state`. */
  async run(flow: string, input: Json, state: string, files?: Record<string, File>): Promise<Json> {
    const { id } = await (files ? this.upload({ flow, input }, files) : this.api.submit({ flow, input }));
    return this.api.waitForState(id, state);
  }

  /** Node's own encoder writes the multipart body. */
  private async upload(submission: Submission, files: Record<string, File>): Promise<Json> {
    const body = new FormData();
    body.set("process", JSON.stringify(submission));
    for (const [name, file] of Object.entries(files)) body.set(name, file);
    const headers = { authorization: `Bearer ${this.key}` };
    const reply = await fetch(`${this.url}/api/v1/processes`, { method: "POST", body, headers });
    if (!reply.ok) throw new Error(`the upload got ${reply.status}: ${await reply.text()}`);
    return reply.json();
  }

  async stateOf(process: Json): Promise<string> {
    return (await this.api.get(`/processes/${process.id}`)).state;
  }

  /** Posts to a vendor's address for its whole account, and gives the status. */
  callBack(vendor: string, body: string, headers: Record<string, string>): Promise<number> {
    return post(`${this.url}/cb/vendor/${vendor}`, body, { "content-type": "application/json", ...headers });
  }
}

/** Where each preset's requests go. */
type Vendors = Record<string, { url: string }>;

interface Options {
  /** Polls come at once. Otherwise none comes in time, so only a callback can settle the work. */
  polling?: boolean;
  /** More lines for each vendor's table. */
  settings?: string;
}

/** The config as it is written, but for the addresses, the account and the time between polls. */
async function written(vendors: Vendors, { polling, settings = "" }: Options): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "seawall-init-"));
  await run(["init", ...Object.keys(vendors).flatMap((name) => ["--vendor", name])], { cwd: folder });
  const text = await readFile(join(folder, "seawall.toml"), "utf8");
  await rm(folder, { recursive: true });

  const wait = polling ? "50ms" : "20m";
  return text
    .replace(/^(listen|base_url) = .*/gm, "")
    .replace(/^preset = "(\w+)"/gm, (line, name) => {
      const { url } = vendors[name];
      return `${line}\n${settings}\nbase_url = "${url}"\npoll = { base_url = "${url}", after = "${wait}", every = "${wait}" }`;
    })
    .replace("YOUR_ACCOUNT_SID", TWILIO_SID)
    .replaceAll("YOUR_", "MY_");
}

export const test = base.extend<{
  startReadyMade: (vendors: Vendors, options?: Options) => Promise<ReadyMade>;
}>({
  startReadyMade: ({ startSeawall }, use) =>
    use(async (vendors, options = {}) => {
      const seawall = await startSeawall(await written(vendors, options), SECRETS);
      return new ReadyMade(seawall.url, await seawall.addKey("app", "app"));
    }),
});

export async function post(url: string, body: string, headers: Record<string, string>): Promise<number> {
  return (await fetch(url, { method: "POST", body, headers })).status;
}

export function formOf(request: Received): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(request.body));
}

/** What two clients must agree on for a vendor to see the same request. */
export function essenceOf(request: Received, ...headers: string[]): Json {
  return {
    method: request.method,
    path: request.path,
    fields: [...new URLSearchParams(request.body)].sort(),
    headers: ["authorization", "content-type", ...headers].map((name) => request.headers[name]),
  };
}
