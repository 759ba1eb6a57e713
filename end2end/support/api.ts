import { expect, type Page } from "@playwright/test";

// biome-ignore lint/suspicious/noExplicitAny: tests assert on the shapes that they read, which api/ defines in Rust.
export type Json = any;

export interface Reply {
  status: number;
  headers: Headers;
  body: Json;
}

export interface User {
  username: string;
  password: string;
}

export interface Submission {
  flow: string;
  input: Json;
  reference?: string;
  order_key?: string;
  not_before?: Date;
  expires_at?: Date;
}

/** A client of `/api/v1`. Paths start after that prefix. */
export class Api {
  constructor(
    private readonly url: string,
    private readonly credentials: Record<string, string>,
  ) {}

  static withKey(url: string, key: string): Api {
    return new Api(url, { authorization: `Bearer ${key}` });
  }

  static async withSession(url: string, { username, password }: User): Promise<Api> {
    const reply = await new Api(url, { origin: url }).send("POST", "/session", { username, password });
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
    const cookies = reply.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
    return new Api(url, { origin: url, cookie: cookies.join("; ") });
  }

  /** Gives the reply whatever its status. */
  async send(method: string, path: string, body?: Json, headers: Record<string, string> = {}): Promise<Reply> {
    const sendsJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method,
      headers: { ...(sendsJson && { "content-type": "application/json" }), ...this.credentials, ...headers },
      body: sendsJson ? JSON.stringify(body) : body,
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      headers: response.headers,
      body: await (isJson ? response.json() : response.text()),
    };
  }

  /** Gives the body of a 2xx reply, and throws on any other. */
  async expectOk(method: string, path: string, body?: Json): Promise<Json> {
    const reply = await this.send(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  get(path: string): Promise<Json> {
    return this.expectOk("GET", path);
  }

  post(path: string, body?: Json): Promise<Json> {
    return this.expectOk("POST", path, body);
  }

  put(path: string, body: Json): Promise<Json> {
    return this.expectOk("PUT", path, body);
  }

  submit(submission: Submission): Promise<Json> {
    return this.post("/processes", submission);
  }

  /** Submits it with files, by the names of their parts. */
  upload(submission: Submission, files: Record<string, File>): Promise<Json> {
    const form = new FormData();
    form.append("process", JSON.stringify(submission));
    for (const [name, file] of Object.entries(files)) form.append(name, file);
    return this.post("/processes", form);
  }

  /** Gives the process once it is in `state`. */
  async waitForState(id: string, state: string): Promise<Json> {
    let process: Json;
    const current = async (): Promise<string> => {
      process = await this.get(`/processes/${id}`);
      return process.state;
    };
    await expect.poll(current, { message: `the state of process ${id}`, intervals: [50] }).toBe(state);
    return process;
  }
}

/** Gives the page's browser a session without going through the form. */
export async function signIn(page: Page, url: string, { username, password }: User): Promise<void> {
  const reply = await page.request.post(`${url}/api/v1/session`, {
    data: { username, password },
    headers: { origin: url },
  });
  await expect(reply).toBeOK();
}
