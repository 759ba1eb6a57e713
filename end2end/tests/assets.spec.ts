import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { expect, test } from "../support/fixtures.ts";

const MAX_FIRST_VISIT_BYTES = 400_000;

interface Raw {
  status?: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

/** Unlike `fetch`, it adds no header, decodes nothing and leaves the path as it is. */
async function raw(url: string, path: string, headers: Record<string, string> = {}, method = "GET"): Promise<Raw> {
  const [response] = (await once(request(url, { path, method, headers }).end(), "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, bytes: await buffer(response) };
}

async function linkedFiles(url: string): Promise<string[]> {
  const html = String((await raw(url, "/")).bytes);
  return [...html.matchAll(/(?:href|src)="(\/[^"]+\.\w+)"/g)].map(([, path]) => path);
}

test("every page's address gives the same page, which is revalidated", async ({ startSeawall }) => {
  const { url } = await startSeawall("");
  const index = await raw(url, "/");
  expect(index.headers).toMatchObject({ "content-type": "text/html", "cache-control": "no-cache" });
  for (const path of ["/processes?state=review", "/vendors/sms.example", "/../Cargo.toml"]) {
    expect((await raw(url, path)).bytes, path).toEqual(index.bytes);
  }
  expect((await raw(url, "/", { "if-none-match": `W/${index.headers.etag}` })).status).toBe(304);
  expect((await raw(url, "/", { "if-none-match": '"older"' })).status).toBe(200);
  expect(await raw(url, "/", {}, "HEAD")).toMatchObject({ status: 200, bytes: { length: 0 } });
});

test("what is not a page is refused", async ({ startSeawall }) => {
  const { url } = await startSeawall("");
  for (const path of ["/seawall-app-0123456789abcdef.js", "/snippets/../../Cargo.toml", "/cb/a/b/c", "/api/v2/x"]) {
    expect((await raw(url, path)).status, path).toBe(404);
  }
  expect(await raw(url, "/processes", {}, "POST")).toMatchObject({ status: 405, headers: { allow: "GET, HEAD" } });
});

test("a hashed file is cached for ever, in whichever coding the client takes", async ({ startSeawall }) => {
  const { url } = await startSeawall("");
  const files = await linkedFiles(url);
  for (const [suffix, type] of [
    [".wasm", "application/wasm"],
    [".js", "text/javascript"],
    [".css", "text/css"],
  ]) {
    const path = files.find((file) => file.endsWith(suffix)) ?? `no ${suffix} file`;
    const plain = await raw(url, path);
    expect(plain.headers).toMatchObject({ "content-type": type, vary: "accept-encoding" });
    expect(plain.headers["cache-control"]).toContain("immutable");
    expect(plain.headers["content-encoding"]).toBeUndefined();

    const brotli = await raw(url, path, { "accept-encoding": "gzip, br" });
    const gzip = await raw(url, path, { "accept-encoding": "br;q=0, gzip" });
    expect([brotli.headers["content-encoding"], gzip.headers["content-encoding"]]).toEqual(["br", "gzip"]);
    expect(brotliDecompressSync(brotli.bytes).equals(plain.bytes)).toBe(true);
    expect(gunzipSync(gzip.bytes).equals(plain.bytes)).toBe(true);
  }
});

test("a first visit starts under the Content-Security-Policy within 400 kB", async ({ startSeawall, page }) => {
  const { url } = await startSeawall("");
  await page.goto(url);
  await expect(page.getByRole("button").first()).toBeVisible();
  const sizes = await page.evaluate(() =>
    performance.getEntries().map((entry) => (entry instanceof PerformanceResourceTiming ? entry.transferSize : 0)),
  );
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(0);
  expect(total, "bytes on the wire; `make dashboard-dev` is far over").toBeLessThanOrEqual(MAX_FIRST_VISIT_BYTES);
});
