import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const BINARY = process.env.SEAWALL_BIN ?? fileURLToPath(new URL("../../target/debug/seawall", import.meta.url));
const START_LIMIT_MS = 60_000;
const START_CHECK_MS = 25;

export interface Surroundings {
  cwd?: string;
  env?: Record<string, string>;
}

/** Runs a command to its end and gives its standard output. Throws, with its standard error, if it fails. */
export async function run(args: string[], { cwd, env }: Surroundings, stdin = ""): Promise<string> {
  const running = promisify(execFile)(BINARY, args, { cwd, env: { ...process.env, ...env } });
  running.child.stdin?.end(stdin || undefined);
  return (await running).stdout;
}

/** A command that runs until it is stopped. */
export class Daemon {
  /** Standard output and standard error so far. */
  output = "";
  private readonly child: ChildProcess;
  private readonly closed: Promise<unknown>;
  private ended = false;

  constructor(args: string[], { cwd, env }: Surroundings, program = BINARY) {
    this.child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    const record = (text: unknown): void => {
      this.output += String(text);
    };
    this.child.stdout?.setEncoding("utf8").on("data", record);
    this.child.stderr?.setEncoding("utf8").on("data", record);
    this.closed = once(this.child, "close")
      .catch(record)
      .then(() => {
        this.ended = true;
      });
  }

  /** Waits for `ready` to give a value. Throws with the command's output if it ends first. */
  async until<T>(ready: () => T | undefined | Promise<T | undefined>): Promise<T> {
    const limit = Date.now() + START_LIMIT_MS;
    while (!this.ended && Date.now() < limit) {
      const value = await ready();
      if (value !== undefined) return value;
      await new Promise((resolve) => setTimeout(resolve, START_CHECK_MS));
    }
    throw new Error(`gave up waiting for ${this.child.spawnfile}:\n${this.output}`);
  }

  hangUp(): void {
    this.child.kill("SIGHUP");
  }

  async stop(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    this.child.kill(signal);
    await this.closed;
  }
}
