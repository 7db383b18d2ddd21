import { unzipSync } from "fflate";
import { useMemo } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { Code } from "../ui/Code";

const PREVIEW_BYTES = 1 << 20;
const WORD_BODY = "word/document.xml";
const MAX_WORD_BODY_BYTES = 16 << 20;
const WORD_CHARACTERS: Record<string, string> = { tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" };

/** The text below an element of a Word document, with tracked changes accepted. A row of a table is one line. */
function wordText(element: Element): string {
  const { localName: name } = element;
  if (name === "t") return element.textContent ?? "";
  if (["Fallback", "moveFrom", "del", "pPr"].includes(name)) return ""; // a copy, what is gone, and tab stops
  const parts = [...element.children].map(wordText);
  if (name === "tr") return `${parts.flatMap((cell) => (cell ? cell.trim().replaceAll("\n", " ") : [])).join(" | ")}\n`;
  return name === "p" ? `${parts.join("")}\n` : (WORD_CHARACTERS[name] ?? parts.join(""));
}

function readWord(data: Uint8Array): string {
  const { [WORD_BODY]: body } = unzipSync(data, {
    filter({ name, originalSize }) {
      if (name === WORD_BODY && originalSize > MAX_WORD_BODY_BYTES) throw new Error("it is too long for a preview");
      return name === WORD_BODY;
    },
  });
  if (!body) throw new Error("it is not a Word document");
  const xml = new DOMParser().parseFromString(new TextDecoder().decode(body), "application/xml");
  if (xml.querySelector("parsererror")) throw new Error("it is damaged");
  return wordText(xml.documentElement);
}

function readText(data: Uint8Array): string {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[data.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(data.subarray(0, PREVIEW_BYTES));
  if (text.startsWith("%PDF-")) throw new Error("it is a PDF, which PDFSearchTool can read");
  if (text.includes("\0")) throw new Error("it is not text");
  return text;
}

export function FilePreview({ path, data }: { path: string; data: Uint8Array }) {
  return useMemo(() => {
    const isWord = /\.docx$/i.test(path);
    try {
      const text = isWord ? readWord(data) : readText(data);
      const isCut = !isWord && data.length > PREVIEW_BYTES;
      return (
        <>
          {text.trim() ? <Code text={text} plain /> : <p class="quiet">It has no text.</p>}
          {isCut && <p class="quiet">This is the first megabyte. Download the file for the rest.</p>}
        </>
      );
    } catch (error) {
      return <p class="quiet">This file cannot be shown here: {messageOf(error)}. Download it to open it.</p>;
    }
  }, [path, data]);
}
