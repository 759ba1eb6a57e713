// A vendor's result that the flow's rule sends to a person.

import type { Json } from "../support/api.ts";
import { region, row, title } from "./desk.ts";
import { choose, decide, expectHolding, toast } from "./reviewer.ts";
import { button, expect, headline, test } from "./stage.ts";

function config(checker: string, receiver: string): string {
  return `
[flows.photo]
vendors = ["checker"]
safe_to_repeat = false
review_when = "label == 'suspect' or result.confidence < 0.9"
show = { Applicant = "input.name", Confidence = "result.confidence" }
verdicts = [{ label = "Forged", state = "succeeded", result = { genuine = false } }]
publish = { url = "${receiver}/hooks", secret = "whsec_${Buffer.alloc(32, 7).toString("base64")}" }

[vendors.checker]
base_url = "${checker}"
submit = { method = "POST", path = "/check", rules = [{ when = "status == 200", then = "succeeded", label = "body.says" }] }
`;
}

test("a reviewer sees why a result is flagged, and confirms or overrules it", async ({
  page,
  startMock,
  startSeawall,
}) => {
  const [checker, receiver] = [await startMock(), await startMock()];
  checker.answerNext({ json: { says: "suspect", confidence: 0.97 } }, { json: { says: "clear" } });
  const seawall = await startSeawall(config(checker.url, receiver.url));
  const app = await seawall.api("app");
  const flagged = async (reference: string): Promise<Json> =>
    app.waitForState((await app.submit({ flow: "photo", reference, input: { name: "Specimen" } })).id, "review");
  const [suspect, unjudged] = [await flagged("doc-1"), await flagged("doc-2")];
  await seawall.signIn(page, "operator", "kim");
  await page.goto(`${seawall.url}/processes`);
  await expect(row(page, "doc-1")).toContainText("In review");
  await expect(row(page, "doc-1")).toContainText("the vendor says “suspect”");
  await expect(row(page, "doc-1").getByText("Stuck")).toHaveCount(0);
  await page.getByRole("navigation").getByRole("link", { name: "Stuck", exact: true }).click();
  await expect(page.getByText("Nothing is stuck")).toBeVisible();

  await page.getByRole("link", { name: "2 results wait for a routine check" }).click();
  await button(page, "Take next").click();
  await expectHolding(page, "doc-1");
  await expect(headline(page)).toContainText("In review");
  await expect(region(page, "Why it is flagged")).toContainText(/suspect.*meets the flow's rule.*confidence < 0\.9/);
  await expect(page.getByText("0.97")).toBeInViewport();
  await expect(button(page, "Forged")).toBeInViewport();
  await choose(page, "a");
  await expect(page.getByRole("dialog")).toContainText("The vendor's verdict, “suspect”, becomes final.");
  await page.keyboard.press("Control+Enter");
  await expect(toast(page)).toHaveText("The result of doc-1 is confirmed.");

  await expectHolding(page, "doc-2");
  await expect(region(page, "Why it is flagged")).toContainText("result.confidence has no value");
  await decide(page, "1");
  await expect(title(page)).not.toHaveText("doc-2");

  const told = (id: string): Json =>
    receiver.requests.map(({ json }) => json.data).find((data) => data.id === id && data.state === "succeeded");
  await expect.poll(() => told(suspect.id)).toMatchObject({ label: "suspect", result: { confidence: 0.97 } });
  await expect.poll(() => told(unjudged.id)?.result).toEqual({ genuine: false });
});
