import { createSign, generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "seawall", client_secret: `${randomUUID()} +:%` };

export interface Person {
  sub: string;
  email?: string;
  preferred_username?: string;
  groups: string[];
}

/** oidc-provider, which requires PKCE. It signs in whoever is `atKeyboard`, every time anew. */
export class IdentityProvider {
  url = "";
  atKeyboard: Person = { sub: "nobody", groups: [] };
  /** Claims to overwrite in each ID token, which is then signed again with the provider's real key. */
  altered: Record<string, unknown> = {};
  private readonly server = createServer();
  private readonly key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;

  constructor(private readonly seawallUrl: string) {}

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    // Another site than Seawall's, so that the browser treats cookies as it would in earnest.
    this.url = `http://localhost:${(this.server.address() as AddressInfo).port}`;
    const provider = new Provider(this.url, {
      clients: [{ ...CLIENT, redirect_uris: [`${this.seawallUrl}/api/v1/session/oidc/callback`] }],
      claims: { openid: ["sub"], email: ["email"], profile: ["preferred_username"], groups: ["groups"] },
      cookies: { keys: [randomUUID()] },
      jwks: { keys: [this.key.export({ format: "jwk" })] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ ...this.atKeyboard }) }),
    });
    provider.use(async (context, next) => {
      await next();
      if (context.path === "/token" && context.body.id_token) context.body.id_token = this.alter(context.body.id_token);
    });
    const routes = provider.callback();
    this.server.on("request", (request, response) =>
      request.url?.startsWith("/interaction/") ? this.ask(provider, request, response) : routes(request, response),
    );
  }

  /** A page of its own, so that the way back to Seawall begins on another site. */
  private async ask(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === "GET") {
      response.setHeader("content-type", "text/html").end("<form method=post><button>Continue</button></form>");
      return;
    }
    const [accountId, { params }] = [this.atKeyboard.sub, await provider.interactionDetails(request, response)];
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope(String(params.scope));
    const consent = { grantId: await grant.save() };
    await provider.interactionFinished(request, response, { login: { accountId }, consent });
  }

  private alter(token: string): string {
    const [head, body] = token.split(".");
    const claims = { ...JSON.parse(Buffer.from(body, "base64url").toString()), ...this.altered };
    const signed = `${head}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
    return `${signed}.${createSign("sha256").update(signed).sign(this.key, "base64url")}`;
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }
}
