import { test } from "./documents.ts";
import { inspector } from "./inspector.ts";
import { photo } from "./specimens.ts";
import { button, confirm } from "./stage.ts";

test("the document check's pages pass axe in both themes and fit a phone", async ({ page, documents }) => {
  const inspect = inspector(page);
  const files = { front: await photo(page, "ada"), ["long_name".repeat(7)]: new File(["text"], "notes.txt") };
  const id = await documents.flagged("doc-1", files);
  await documents.sampled("check-1");
  await documents.enter("operator", `/processes/${id}`);
  await inspect("hidden files", "The files are hidden");
  await button(page, "Take it").click();
  await inspect("a document", "1990-04-01");
  await button(page, "Genuine").click();
  await confirm(page, "Give this verdict", "Fine");
  await inspect("a spot check", "What was sent");
  await button(page, "Agree").click();
  await confirm(page, "Agree", "Fine");
  for (const [path, shows] of [
    [`/processes/${id}`, "The whole case"],
    ["/vendors/reader", "95% confidence"],
    ["/flows/sampled", "None checked"],
  ]) {
    await page.goto(documents.seawall.url + path);
    await inspect(path, shows);
  }
});
