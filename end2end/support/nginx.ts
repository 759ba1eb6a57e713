import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { issue } from "../interop/certificates.ts";
import { Daemon } from "./binary.ts";

const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** nginx with TLS and the shipped file, changed only as its comments tell a user to. */
export class Nginx {
  private folder = "";
  private daemon?: Daemon;

  /** `nodes` are the URLs of the Seawall nodes behind it. */
  constructor(
    private readonly publicUrl: URL,
    private readonly nodes: string[],
  ) {}

  get output(): string {
    return this.daemon?.output ?? "";
  }

  async start(): Promise<void> {
    this.folder = await mkdtemp(join(tmpdir(), "seawall-nginx-"));
    const { cert, key } = issue("seawall", "server", issue("root", "authority"));
    const site = (await readFile(inProject("deploy/nginx.conf"), "utf8"))
      .replace(/server 127.0.0.1:8080(.*)/, (_, rest) =>
        this.nodes.map((node) => `server ${new URL(node).host}${rest}`).join("\n"),
      )
      .replace("listen 443", `listen ${this.publicUrl.host}`)
      .replaceAll("/etc/ssl/seawall", this.folder)
      .replace("location / {", `location ${this.publicUrl.pathname.replace(/\/?$/, "/")} {`);
    // The system's own folders may not be this user's to write in.
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
    const main = `daemon off; pid pid; events {} http { access_log off; ${folders.join(" ")}\n${site} }`;
    for (const [name, text] of Object.entries({ "fullchain.pem": cert, "privkey.pem": key, "nginx.conf": main })) {
      await writeFile(join(this.folder, name), text);
    }
    const program = execFileSync(inProject("scripts/find-nginx"), { encoding: "utf8" }).trim();
    this.daemon = new Daemon(["-p", this.folder, "-c", "nginx.conf", "-e", "stderr"], {}, program);
    await this.daemon.until(async () => {
      const socket = connect(Number(this.publicUrl.port), this.publicUrl.hostname);
      return once(socket, "connect").then(
        () => socket.destroy(),
        () => undefined,
      );
    });
  }

  async close(): Promise<void> {
    await this.daemon?.stop("SIGTERM");
    await rm(this.folder, { recursive: true, force: true });
  }
}
