import type { Page } from "@playwright/test";
import { Api } from "../support/api.ts";
import { test as base, expect } from "../support/fixtures.ts";
import { CLIENT, IdentityProvider, type Person } from "../support/identity-provider.ts";
import { Seawall } from "../support/seawall.ts";

const KIM: Person = { sub: "1001", email: "kim@shop.example", groups: ["staff", "support"] };

class Company {
  constructor(
    readonly seawall: Seawall,
    readonly provider: IdentityProvider,
    private readonly page: Page,
  ) {}

  config(more = ""): string {
    return `
      flows.notice = { vendors = ["alpha"], safe_to_repeat = true }
      vendors.alpha = { base_url = "http://127.0.0.1:9", submit = {} }
      [oidc]
      issuer = "${this.provider.url}"
      client_id = "${CLIENT.client_id}"
      client_secret = { env = "OIDC_SECRET" }
      roles = { admin = ["platform"], operator = ["support"], viewer = ["staff"] }
      ${more}`;
  }

  /** Goes as far as the provider's page, in a browser that has no session with either. */
  async begin(person: Person, path = "/"): Promise<void> {
    this.provider.atKeyboard = person;
    await this.page.context().clearCookies();
    await this.page.goto(this.seawall.url + path);
    await this.page.getByRole("link", { name: "Sign in with single sign-on" }).click();
  }

  async signIn(person: Person, path = "/"): Promise<void> {
    await this.begin(person, path);
    await this.page.getByRole("button", { name: "Continue" }).click();
    await this.page.waitForURL(`${this.seawall.url}/**`);
  }

  /** As "NAME ROLE", or the status of the refusal. */
  async identity(): Promise<string | number> {
    const reply = await this.page.request.get(`${this.seawall.url}/api/v1/session`);
    const { name, role } = await reply.json();
    return reply.ok() ? `${name} ${role}` : reply.status();
  }

  async expectRefusal(text: string): Promise<void> {
    await expect(this.page.getByRole("alert")).toContainText(text);
    expect(await this.identity()).toBe(401);
  }
}

const test = base.extend<{ company: Company }>({
  company: async ({ start, page }, use) => {
    const seawall = await Seawall.create("", { OIDC_SECRET: CLIENT.client_secret });
    const company = new Company(seawall, await start(new IdentityProvider(seawall.url)), page);
    await seawall.configure(company.config());
    await start(seawall);
    await use(company);
  },
});

test("a person signs in, lands where they were going, and is named in the audit log", async ({ company, page }) => {
  await company.signIn(KIM, "/vendors/alpha");
  await expect(page).toHaveURL(`${company.seawall.url}/vendors/alpha`);
  expect(await company.identity()).toBe("kim@shop.example operator");
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("dialog").getByLabel("Reason").fill("maintenance");
  await page.getByRole("dialog").getByRole("button", { name: "Pause" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.goto(`${company.seawall.url}/audit`);
  await expect(page.getByRole("row", { name: "maintenance" })).toContainText("kim@shop.example");
  await expect(page.getByRole("link", { name: "Change password", includeHidden: true })).toHaveCount(0);
  expect(company.seawall.output).not.toContain(CLIENT.client_secret);
});

test("the role follows the groups at each sign-in, and no group ends every session", async ({ company, page }) => {
  await company.signIn({ ...KIM, groups: ["staff", "platform"] });
  expect(await company.identity()).toBe("kim@shop.example admin");
  await company.signIn({ ...KIM, groups: ["staff"] });
  expect(await company.identity()).toBe("kim@shop.example viewer");
  const elsewhere = await page.context().cookies(company.seawall.url);

  await company.signIn({ ...KIM, groups: ["marketing"] });
  await company.expectRefusal("none of the groups");
  await page.context().addCookies(elsewhere);
  expect(await company.identity()).toBe(401);

  await company.signIn({ sub: "1002", email: "lee@shop.example", groups: [] });
  await company.expectRefusal("none of the groups");
  expect(await company.seawall.cli(["user", "list"])).not.toContain("lee");
});

test("a token with a wrong nonce, audience, issuer or expiry is refused", async ({ company }) => {
  const wrong = [
    [{ nonce: "another" }, /nonce/i],
    [{ aud: "another-client" }, /audience/i],
    [{ iss: "https://login.other.example" }, /issuer/i],
    [{ exp: 1_000_000_000 }, /expired/i],
  ] as const;
  for (const [altered, cause] of wrong) {
    const before = company.seawall.output.length;
    company.provider.altered = altered;
    await company.signIn(KIM);
    await company.expectRefusal("did not confirm who you are");
    expect(company.seawall.output.slice(before)).toMatch(cause);
  }
  expect(await company.seawall.cli(["user", "list"])).not.toContain("kim");
});

test("an answer with a wrong state, or for another browser, is refused", async ({ company, page }) => {
  const answerFor = async (person: Person): Promise<URL> => {
    await company.begin(person);
    await expect(page.getByRole("button", { name: "Continue" })).toBeVisible();
    const resume = (await page.request.post(page.url(), { maxRedirects: 0 })).headers().location;
    return new URL((await page.request.get(resume, { maxRedirects: 0 })).headers().location);
  };
  const [earlier, own] = [await answerFor(KIM), await answerFor(KIM)];
  const kept = await page.context().cookies();
  const changed = (name: string, value: string): string => {
    const url = new URL(own);
    url.searchParams.set(name, value);
    return url.href;
  };
  for (const [answer, text] of [
    [changed("state", "0".repeat(64)), "began in another browser"],
    [earlier.href, "began in another browser"],
    [changed("iss", "https://login.other.example"), "did not confirm"],
    // The state is right, and PKCE shows that the code is another sign-in's.
    [changed("code", earlier.searchParams.get("code") ?? ""), "did not confirm"],
  ]) {
    await page.goto(answer);
    await company.expectRefusal(text);
    await page.context().addCookies(kept);
  }
  await page.goto(own.href);
  expect(await company.identity()).toBe("kim@shop.example operator");
});

test("a provider's account never takes over a local one of the same name", async ({ company }) => {
  const local = await company.seawall.addUser("ada", "admin");
  await company.signIn({ sub: "1003", preferred_username: "Ada", groups: ["staff"] });
  expect(await company.identity()).toBe("Ada+sso viewer");
  const admin = await Api.withSession(company.seawall.url, local);
  expect(await admin.get("/session")).toMatchObject({ name: "ada", role: "admin" });
});

test("with passwords off and the provider down, the command line lets an admin back in", async ({ company, page }) => {
  const { seawall, provider } = company;
  const local = await seawall.addUser("ada", "admin");
  const earlier = await Api.withSession(seawall.url, local);
  expect(await seawall.reload(company.config("passwords = false"))).toBe(true);
  expect((await earlier.send("GET", "/session")).status).toBe(401);
  expect((await new Api(seawall.url, { origin: seawall.url }).send("POST", "/session", local)).status).toBe(401);

  await provider.close();
  await company.begin(KIM);
  await company.expectRefusal("cannot reach your identity provider");
  await expect(page.getByLabel("Password")).toBeHidden();

  await seawall.cli(["user", "rescue", "ada"]);
  await page.goto(seawall.url);
  await page.getByLabel("Username").fill("ada");
  await page.getByLabel("Password").fill(local.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("banner")).toContainText("Live");
  expect(await company.identity()).toBe("ada admin");
});
