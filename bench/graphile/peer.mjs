// The fastest other tool that we have found for this job: graphile-worker, with its inserts batched here.
// It stores each submission, calls the vendor, and stores the reply. Usage: node peer.mjs POSTGRES_URL VENDOR_ADDRESS

import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { Logger, makeWorkerUtils, run } from "graphile-worker";
import pg from "pg";

const JOBS_AT_ONCE = 512;
const [connectionString, vendor] = process.argv.slice(2);

/** One write is under way at a time, and takes all that came during the last. Each caller waits for its commit. */
class Batcher {
  #waiting = [];
  #isWriting = false;

  constructor(write) {
    this.write = write;
  }

  add(item) {
    const written = new Promise((resolve, reject) => this.#waiting.push({ item, resolve, reject }));
    if (!this.#isWriting) this.#drain();
    return written;
  }

  async #drain() {
    this.#isWriting = true;
    while (this.#waiting.length > 0) {
      await new Promise(setImmediate);
      const batch = this.#waiting.splice(0);
      const written = this.write(batch.map(({ item }) => item));
      for (const { resolve, reject } of batch) written.then(resolve, reject);
      await written.catch(() => {});
    }
    this.#isWriting = false;
  }
}

function readJson(message, take) {
  const chunks = [];
  message.on("data", (chunk) => chunks.push(chunk));
  message.on("end", () => take(JSON.parse(Buffer.concat(chunks))));
}

const [host, port] = vendor.split(":");
const toVendor = { host, port, path: "/messages", method: "POST", agent: new Agent({ keepAlive: true }) };

function send(input) {
  return new Promise((resolve, reject) => {
    const call = request(toVendor, (reply) => readJson(reply, resolve));
    call.on("error", reject).end(JSON.stringify(input));
  });
}

const database = new pg.Pool({ connectionString });
await database.query("CREATE TABLE results (job BIGINT PRIMARY KEY, result JSONB NOT NULL)");
const results = new Batcher((rows) =>
  database.query({
    name: "results",
    text: "INSERT INTO results SELECT * FROM unnest($1::bigint[], $2::jsonb[]) ON CONFLICT DO NOTHING",
    values: [rows.map(([job]) => job), rows.map(([, result]) => JSON.stringify(result))],
  }),
);

// The queue and the delays are those that its own page on performance advises.
const worker = {
  connectionString,
  concurrentJobs: JOBS_AT_ONCE,
  maxPoolSize: 25,
  localQueue: { size: JOBS_AT_ONCE + 1 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};
const options = { preset: { worker }, logger: new Logger(() => () => {}) };
await run({ ...options, taskList: { send: async (input, { job }) => results.add([job.id, await send(input)]) } });
const queue = await makeWorkerUtils(options);
const jobs = new Batcher((inputs) => queue.addJobs(inputs.map((payload) => ({ identifier: "send", payload }))));

const server = createServer((submission, response) =>
  readJson(submission, async ({ input }) => {
    await jobs.add(input);
    response.writeHead(202, { "content-length": 0 }).end();
  }),
);
await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
console.log(`listening on http://127.0.0.1:${server.address().port}`);
