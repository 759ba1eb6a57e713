import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { Api, signIn, type User } from "./api.ts";
import { Daemon, run } from "./binary.ts";

type UserRole = "viewer" | "operator" | "admin";
type KeyRole = "app" | "viewer" | "operator";

/** Below the range that systems hand to outgoing connections, so that the port stays free across a restart. */
const PORTS = { from: 20_000, to: 32_000, tries: 100 };

export async function freePort(): Promise<number> {
  for (let tried = 0; tried < PORTS.tries; tried++) {
    const port = randomInt(PORTS.from, PORTS.to);
    const probe = createServer().listen(port, "127.0.0.1");
    const free = await once(probe, "listening").then(
      () => true,
      () => false,
    );
    await new Promise((resolve) => probe.close(resolve));
    if (free) return port;
  }
  throw new Error("found no free port");
}

/** `seawall serve`, with a folder and a port of its own. */
export class Seawall {
  private readonly runs: Daemon[] = [];

  private constructor(
    readonly folder: string,
    readonly url: string,
    private readonly env: Record<string, string>,
  ) {}

  /** `config` is a seawall.toml without `listen`. `env` holds its secrets. */
  static async create(config: string, env: Record<string, string>): Promise<Seawall> {
    const folder = await mkdtemp(join(tmpdir(), "seawall-test-"));
    const seawall = new Seawall(folder, `http://127.0.0.1:${await freePort()}`, env);
    await seawall.configure(config);
    return seawall;
  }

  /** Replaces its file, for the next start or reload. */
  async configure(config: string): Promise<void> {
    await writeFile(join(this.folder, "seawall.toml"), `listen = "${new URL(this.url).host}"\n${config}`);
  }

  /** Sends SIGHUP with this file in place, and gives whether it was taken. */
  async reload(config: string): Promise<boolean> {
    await this.configure(config);
    const daemon = this.runs[this.runs.length - 1];
    const before = daemon.output.length;
    daemon.hangUp();
    const verdict = /reloaded the config|file was refused/;
    return (await daemon.until(() => daemon.output.slice(before).match(verdict)?.[0])) === "reloaded the config";
  }

  get output(): string {
    return this.runs.map((daemon) => daemon.output).join("");
  }

  /** Also starts it again, on the same database and port, after `kill` or `stop`. */
  async start(): Promise<void> {
    const daemon = new Daemon(["serve"], { cwd: this.folder, env: this.env });
    this.runs.push(daemon);
    await daemon.until(async () => {
      const reply = await fetch(`${this.url}/readyz`).catch(() => undefined);
      return reply?.ok || undefined;
    });
  }

  async kill(): Promise<void> {
    await this.runs.at(-1)?.stop("SIGKILL");
  }

  async stop(): Promise<void> {
    await this.runs.at(-1)?.stop("SIGTERM");
  }

  /** Runs another command on the same config, and gives its standard output. */
  cli(args: string[], stdin?: string): Promise<string> {
    return run(args, { cwd: this.folder, env: this.env }, stdin);
  }

  async addUser(username: string, role: UserRole): Promise<User> {
    const password = randomUUID();
    await this.cli(["user", "add", username, "--role", role, "--password-stdin"], `${password}\n`);
    return { username, password };
  }

  async addKey(name: string, role: KeyRole): Promise<string> {
    return (await this.cli(["key", "add", name, "--role", role])).trim();
  }

  /** A client with a new key. */
  async api(role: KeyRole, name = `${role}-${randomUUID().slice(0, 8)}`): Promise<Api> {
    return Api.withKey(this.url, await this.addKey(name, role));
  }

  /** Adds a user and gives the page's browser their session. */
  async signIn(page: Page, role: UserRole, username: string = role): Promise<User> {
    const user = await this.addUser(username, role);
    await signIn(page, this.url, user);
    return user;
  }

  async close(): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
  }
}
