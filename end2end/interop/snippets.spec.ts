import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import { expect, test } from "../support/fixtures.ts";
import { freePort } from "../support/seawall.ts";
import { AWKWARD, post } from "./ready-made.ts";
import { Snippet } from "./snippet.ts";

const LANGUAGES = [
  { command: "java", submit: "Submit.java", receive: "Receive.java" },
  { command: "python3", submit: "submit.py", receive: "receive.py" },
  { command: "node", submit: "submit.mjs", receive: "receive.mjs" },
];

const newSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

const flow = (name: string, vendorUrl: string, settings = ""): string => `
  [flows.${name}]
  vendors = ["${name}"]
  safe_to_repeat = false
  ${settings}

  [vendors.${name}]
  base_url = "${vendorUrl}"
  timeout = "5m"
  submit = {}`;

function signed(secret: string, body: string, minutesAhead = 0): Record<string, string> {
  const time = new Date(Date.now() + minutesAhead * 60_000);
  return {
    "webhook-id": "msg_1",
    "webhook-timestamp": String(Math.floor(time.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign("msg_1", time, body),
  };
}

for (const { command, submit, receive } of LANGUAGES) {
  test(`${submit} waits for the payment alone, and can be repeated`, async ({ start, startMock, startSeawall }) => {
    const sms = await startMock("hang");
    const bank = await startMock(() => sleep(300, {}));
    const seawall = await startSeawall(flow("sign-in-code", sms.url) + flow("payment", bank.url));
    const run = async (key: string, status: number): Promise<string> => {
      const program = await start(new Snippet(command, submit, { SEAWALL_URL: seawall.url, SEAWALL_KEY: key }));
      expect(await program.ended, program.output).toBe(status);
      return program.output;
    };

    const key = await seawall.addKey("shop", "app");
    const [code, payment] = (await run(key, 0)).split("\n");
    expect(code).toMatch(/[" ](queued|calling)\b/);
    expect(payment).toMatch(/[" ]succeeded\b/);

    const [repeated, refused] = await Promise.all([run(key, 0), run("not-a-key", 1)]);
    expect(repeated).toContain(payment.match(/\bp_\w+/)?.[0]);
    expect(refused).toContain("401 {");
    expect([sms.requests.length, bank.requests.length]).toEqual([1, 1]);
    expect(bank.requests[0].json).toMatchObject({ amount: 15000 });
  });

  test(`${receive} takes Seawall's publication and refuses forged ones`, async ({ start, startMock, startSeawall }) => {
    const [HOOK_SECRET, PORT] = [newSecret(), String(await freePort())];
    const url = `http://127.0.0.1:${PORT}/hooks`;
    const receiver = await start(new Snippet(command, receive, { HOOK_SECRET, PORT }));
    await expect.poll(() => post(url, "{}", {}).catch(() => receiver.output), { intervals: [100] }).toBe(401);

    const bank = await startMock({ json: { text: AWKWARD } });
    const publish = `publish = { url = "${url}", secret = { env = "HOOK_SECRET" } }`;
    const api = await (await startSeawall(flow("payment", bank.url, publish), { HOOK_SECRET })).api("app");
    const { id } = await api.submit({ flow: "payment", input: {} });
    await expect.poll(async () => (await api.get(`/processes/${id}`)).publication?.state).toBe("delivered");

    const body = JSON.stringify({ data: { id: "p_forged", state: "succeeded" } });
    const good = signed(HOOK_SECRET, body);
    const forgeries = {
      "another secret": signed(newSecret(), body),
      "another body": signed(HOOK_SECRET, body.replace("succeeded", "failed")),
      "another id": { ...good, "webhook-id": "msg_2" },
      "an old request": signed(HOOK_SECRET, body, -10),
      "an old signature with a new time": {
        ...signed(HOOK_SECRET, body, -10),
        "webhook-timestamp": good["webhook-timestamp"],
      },
      "a time to come": signed(HOOK_SECRET, body, 10),
      "no time": { ...good, "webhook-timestamp": "soon" },
      "an empty signature": { ...good, "webhook-signature": "" },
      "a short signature": { ...good, "webhook-signature": good["webhook-signature"].slice(0, 10) },
      "a signature that is not ASCII": { ...good, "webhook-signature": `v1,${"é".repeat(44)}` },
    };
    for (const [name, headers] of Object.entries(forgeries)) expect(await post(url, body, headers), name).toBe(401);

    // The same request is taken once it is signed well, so the refusals were for their faults alone.
    const genuine = body.replace("p_forged", "p_genuine");
    expect(await post(url, genuine, signed(HOOK_SECRET, genuine))).toBe(200);
    await expect.poll(() => receiver.output).toContain("p_genuine");
    expect(receiver.output).toContain(id);
    expect(receiver.output).not.toContain("p_forged");
  });
}
