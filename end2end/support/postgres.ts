import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const SCRIPT = fileURLToPath(new URL("../../scripts/postgres", import.meta.url));

async function script(...args: string[]): Promise<string> {
  return (await promisify(execFile)(SCRIPT, args)).stdout.trim();
}

/** A throwaway server. */
export class Postgres {
  url = "";
  private folder = "";

  async start(): Promise<void> {
    this.folder = await mkdtemp(join(tmpdir(), "seawall-postgres-"));
    this.url = await script("create", this.folder);
    await script("start", this.folder);
  }

  async close(): Promise<void> {
    await script("stop", this.folder, "immediate");
    await rm(this.folder, { recursive: true, force: true });
  }
}
