import { createHmac } from "node:crypto";
import { expect } from "../support/fixtures.ts";
import type { Received } from "../support/mock.ts";
import { AWKWARD, SECRETS, test } from "./ready-made.ts";

/** It is text, because the mock keeps bodies as text. */
const PDF = `%PDF-1.7\r\n--\r\n${AWKWARD}`;
const front = new File([PDF], "id.pdf", { type: "application/pdf" });

/** A multipart body, as Node's own parser reads it. */
function partsOf({ body, headers }: Received): Promise<FormData> {
  return new Response(body, { headers: { "content-type": String(headers["content-type"]) } }).formData();
}

async function expectPdf(part: unknown): Promise<void> {
  const file = part as File;
  expect([file.name, file.type, await file.text()]).toEqual(["id.pdf", "application/pdf", PDF]);
}

test("Azure is polled at its own address, whatever its header says", async ({ startMock, startReadyMade }) => {
  const documents = [{ docType: "idDocument.passport", confidence: 0.995 }];
  const azure = await startMock({ json: { status: "succeeded", analyzeResult: { content: AWKWARD, documents } } });
  const elsewhere = await startMock();
  const model = "/documentintelligence/documentModels/prebuilt-idDocument";
  const location = `${elsewhere.url}${model}/analyzeResults/3b31?api-version=2024-11-30`;
  const accepted = { status: 202, body: "", headers: { "Operation-Location": location } };
  azure.answerNext(accepted, { json: { status: "running" } });
  const seawall = await startReadyMade({ azure }, { polling: true });

  const input = { document_url: "https://files.example/여권.jpg?sig=a%2Bb&se=1" };
  const { result } = await seawall.run("document-analysis", input, "succeeded");
  expect(result).toMatchObject({ text: AWKWARD, documents });
  expect(azure.requests[0].json).toEqual({ urlSource: input.document_url });
  const sent = azure.requests.map(({ path, query, headers }) => [
    `${path}?${query}`,
    headers["ocp-apim-subscription-key"],
  ]);
  expect(sent).toEqual(
    [":analyze", "/analyzeResults/3b31", "/analyzeResults/3b31"].map((rest) => [
      `${model}${rest}?api-version=2024-11-30`,
      SECRETS.AZURE_DI_KEY,
    ]),
  );
  expect(elsewhere.requests).toEqual([]);
});

test("Onfido's callback has no verdict, so a poll fetches it", async ({ startMock, startReadyMade }) => {
  const onfido = await startMock({ json: { id: "c1", status: "complete", result: "consider" } });
  onfido.answerNext({ status: 201, json: { id: "c1", status: "in_progress" } });
  const seawall = await startReadyMade({ onfido });
  const process = await seawall.run("identity-check", { onfido_applicant_id: "a1" }, "waiting");
  expect(onfido.requests[0].headers.authorization).toBe(`Token token=${SECRETS.ONFIDO_API_TOKEN}`);
  expect(onfido.requests[0].json).toEqual({
    applicant_id: "a1",
    report_names: ["document"],
    tags: [expect.any(String)],
  });

  const body = JSON.stringify({ payload: { resource_type: "check", action: "check.completed", object: { id: "c1" } } });
  const proof = { "x-sha2-signature": createHmac("sha256", SECRETS.ONFIDO_WEBHOOK_TOKEN).update(body).digest("hex") };
  expect(await seawall.callBack("onfido", `${body}\n`, proof)).toBe(403);
  expect(await seawall.callBack("onfido", body, proof)).toBe(200);
  expect((await seawall.api.waitForState(process.id, "succeeded")).result).toEqual({ id: "c1", passed: false });
  expect(onfido.requests.map(({ method, path }) => `${method} ${path}`)).toEqual([
    "POST /v3.6/checks",
    "GET /v3.6/checks/c1",
  ]);
});

test("Mindee's result is fetched from its own host, whatever the job says", async ({ startMock, startReadyMade }) => {
  const fields = { surnames: { value: AWKWARD, confidence: "Medium" } };
  const mindee = await startMock({ json: { inference: { result: { fields, raw_text: null } } } });
  const elsewhere = await startMock();
  const done = { id: "j1", status: "Processed", result_url: `${elsewhere.url}/v2/products/extraction/results/r1` };
  mindee.answerNext({ status: 202, json: { job: { id: "j1", status: "Processing" } } }, { json: { job: done } });
  const seawall = await startReadyMade({ mindee }, { polling: true });

  const { result } = await seawall.run("document-analysis", {}, "succeeded", { front });
  expect(result).toMatchObject({ fields: { first_name: null, last_name: AWKWARD }, confidence: 0.6 });
  const parts = await partsOf(mindee.requests[0]);
  expect(["model_id", "confidence", "url"].map((name) => parts.get(name))).toEqual(["MY_MODEL_ID", "true", null]);
  await expectPdf(parts.get("file"));
  expect(mindee.requests.map(({ path, headers }) => [path, headers.authorization])).toEqual(
    ["inferences/enqueue", "jobs/j1", "products/extraction/results/r1"].map((rest) => [
      `/v2/${rest}`,
      SECRETS.MINDEE_API_KEY,
    ]),
  );
  expect(elsewhere.requests).toEqual([]);
});

test("Sumsub takes over a check that Onfido refuses, and calls back", async ({ startMock, startReadyMade }) => {
  const onfido = await startMock({ status: 422, json: { error: { type: "missing_billing_info" } } });
  onfido.answerNext({ status: 201, json: { id: "o1" } }, { status: 201, json: { id: "d1" } });
  const sumsub = await startMock({ json: { ok: 1 } });
  sumsub.answerNext({ status: 201, json: { id: "s1" } });
  const seawall = await startReadyMade({ onfido, sumsub });

  const person = { first_name: "Ana", last_name: "Silva", country_of_residence: "PRT" };
  const input = { ...person, document_type: "passport", country: "GBR" };
  const process = await seawall.run("identity-check", input, "waiting", { front });
  await expectPdf((await partsOf(onfido.requests[1])).get("file"));
  expect(onfido.requests[2].json).toMatchObject({ applicant_id: "o1", document_ids: ["d1"] });
  expect(sumsub.requests.map(({ path }) => path)).toEqual(
    ["", "/s1/info/idDoc", "/s1/status/pending"].map((rest) => `/resources/applicants${rest}`),
  );
  const parts = await partsOf(sumsub.requests[1]);
  expect(JSON.parse(String(parts.get("metadata")))).toEqual({ idDocType: "PASSPORT", country: "GBR" });
  await expectPdf(parts.get("content"));

  const review = { reviewStatus: "completed", reviewResult: { reviewAnswer: "RED" } };
  const body = JSON.stringify({ type: "applicantReviewed", applicantId: "s1", ...review });
  const proof = { "x-payload-digest": createHmac("sha256", SECRETS.SUMSUB_WEBHOOK_SECRET).update(body).digest("hex") };
  expect(await seawall.callBack("sumsub", body.replace("RED", "GREEN"), proof)).toBe(403);
  expect(await seawall.callBack("sumsub", body, proof)).toBe(200);
  const { result, label } = await seawall.api.waitForState(process.id, "succeeded");
  expect([result, label]).toEqual([{ id: "s1", passed: false }, "consider"]);
});
