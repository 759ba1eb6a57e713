// Trunk's last step: leaves no inline script for the Content-Security-Policy to block, joins the style sheets, and
// shrinks and compresses every file.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

/**
 * Returns its name, which changes with its content.
 * @param {string} folder
 * @param {string} name
 * @param {string} content
 */
function writeHashed(folder, name, content) {
  const hashed = name.replace(".", `-${createHash("sha256").update(content).digest("hex").slice(0, 16)}.`);
  writeFileSync(join(folder, hashed), content);
  return hashed;
}

/**
 * @param {string} folder
 * @param {string} html
 */
function moveLoaderToFile(folder, html) {
  const [tag, code] = html.match(/<script type="?module"?>(.*?)<\/script>/s) ?? [];
  if (!tag || !code) throw new Error("Trunk wrote no loader: does app/index.html link the Rust app?");
  // Relative, so that they hold under any path.
  const relative = code.replace("from '/", "from './").replace(/: '\/(.*?)'/, ": new URL('$1', import.meta.url)");
  return html.replace(tag, `<script type="module" src="/${writeHashed(folder, "loader.js", relative)}"></script>`);
}

/**
 * Drops indentation, and block comments that have their lines to themselves.
 * @param {string} code
 */
function withoutLayout(code) {
  return code.replace(/^\s*\/\*.*?\*\/\s*$/gms, "").replace(/^\s+/gm, "");
}

/**
 * Together they compress to half the size.
 * @param {string} folder
 * @param {string} html
 */
function joinStyleSheets(folder, html) {
  const link = /\s*<link rel="stylesheet" href="\/(.*?)"\/>/g;
  const files = [...html.matchAll(link)].map(([, name = ""]) => join(folder, name));
  const sheets = withoutLayout(files.map((file) => readFileSync(file, "utf8")).join(""));
  const name = writeHashed(folder, "style.css", sheets.replace(/\s*([{};])\s+/g, "$1"));
  for (const file of files) rmSync(file);
  return html.replace(link, "").replace("</title>", `</title>\n    <link rel="stylesheet" href="/${name}"/>`);
}

/**
 * @param {string} folder
 * @param {boolean} smallest Otherwise the quickest.
 */
function compress(folder, smallest) {
  const quality = smallest ? constants.BROTLI_MAX_QUALITY : 1;
  const level = smallest ? constants.Z_BEST_COMPRESSION : constants.Z_BEST_SPEED;
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const file = join(folder, name);
    if (!statSync(file).isFile()) continue;
    const bytes = readFileSync(file);
    writeFileSync(`${file}.br`, brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: quality } }));
    // Shorter blocks than the default's suit WebAssembly.
    writeFileSync(`${file}.gz`, gzipSync(bytes, { level, memLevel: 7 }));
  }
}

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Trunk runs this script: use `make dashboard`");
const index = join(staging, "index.html");
writeFileSync(index, joinStyleSheets(staging, moveLoaderToFile(staging, readFileSync(index, "utf8"))));
for (const name of readdirSync(staging).filter((name) => name.endsWith(".js"))) {
  writeFileSync(join(staging, name), withoutLayout(readFileSync(join(staging, name), "utf8")));
}
compress(staging, process.env.TRUNK_PROFILE === "release");
