// Made-up files for the tests of the document check.

import type { Page } from "@playwright/test";

/** A card of 1600 by 1000 pixels, drawn by the page's browser. */
export async function photo(page: Page, text: string, type = "image/jpeg"): Promise<File> {
  const draw = ([text, type]: string[]): string => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 1600, height: 1000 });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.fillStyle = "#cfe3d8";
    pen.fillRect(0, 0, 1600, 1000);
    pen.fillStyle = "#27413a";
    pen.fillRect(100, 260, 400, 520);
    pen.font = "90px sans-serif";
    pen.fillText("SPECIMEN", 100, 160);
    pen.fillText(text, 580, 540);
    return canvas.toDataURL(type).split(",")[1];
  };
  const bytes = Buffer.from(await page.evaluate(draw, [text, type]), "base64");
  return new File([bytes], `${text}.${type.split("/")[1]}`, { type });
}

/** One page, all of it blue. */
export function pdf(): File {
  const drawing = "0 0 1 rg 0 0 595 842 re f 1 g BT /F 48 Tf 60 740 Td (SPECIMEN) Tj ET";
  const font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources ${font} >>`,
    `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
  ];
  let [text, index] = ["%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"];
  for (const [place, object] of objects.entries()) {
    index += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${place + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n${text.length}\n%%EOF\n`;
  return new File([text, index, trailer], "bill.pdf", { type: "application/pdf" });
}

/** Runs in a browser, and gives the share of a screenshot that has the colour of `pdf`. */
export async function blueShare(base64: string): Promise<number> {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
  const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.drawImage(bitmap, 0, 0);
  const { data } = pen.getImageData(0, 0, bitmap.width, bitmap.height);
  const blue = data.filter((red, at) => at % 4 === 0 && red < 40 && data[at + 1] < 40 && data[at + 2] > 215);
  return blue.length / (data.length / 4);
}
