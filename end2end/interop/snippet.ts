import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { test } from "../support/fixtures.ts";

const PAGE = new URL("../../docs/learn/clients.md", import.meta.url);
const WITH_TOOLS = fileURLToPath(new URL("../../scripts/interop", import.meta.url));

/** A program of that page, run as it is written. Its first line is a comment that names its file. */
export class Snippet {
  /** Standard output and standard error so far. */
  output = "";
  /** Its exit status. */
  ended?: Promise<number | null>;
  private child?: ChildProcess;

  constructor(
    private readonly command: string,
    private readonly file: string,
    private readonly env: Record<string, string>,
  ) {}

  async start(): Promise<void> {
    const blocks = (await readFile(PAGE, "utf8")).split("```").map((block) => block.replace(/^\w*\n/, ""));
    const source = blocks.find((block) => block.split("\n")[0].endsWith(` ${this.file}`));
    if (!source) throw new Error(`the page has no ${this.file}`);
    const path = test.info().outputPath(this.file);
    await mkdir(test.info().outputDir, { recursive: true });
    await writeFile(path, source);

    const env = { ...process.env, no_proxy: "127.0.0.1", ...this.env };
    this.child = spawn(WITH_TOOLS, [this.command, path], { env, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text) => {
        this.output += text;
      });
    }
    this.ended = once(this.child, "close").then(([status]) => status);
  }

  async close(): Promise<void> {
    this.child?.kill("SIGKILL");
    await this.ended;
  }
}
