// Reads the text of a PDF with pdf.js, page by page.
import { getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
// This sets globalThis.pdfjsWorker, so pdf.js parses on this thread instead of starting another.
import "pdfjs-dist/legacy/build/pdf.worker.mjs";
import { toByteArray } from "base64-js";
import { messageOf } from "../api/engine/messages";
import type { Library } from "./library-runner";

const open: Library<{ data: string }> = async (files) => {
  /** The character maps that Chinese, Japanese and Korean documents refer to by name. */
  const cmaps: Record<string, string> = JSON.parse(new TextDecoder().decode(files.cmaps));
  class BinaryDataFactory {
    async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
      const content = cmaps[filename];
      if (!content) throw new Error(`${filename} is not needed to read text`);
      return toByteArray(content);
    }
  }

  return async ({ data }) => {
    const loading = getDocument({ data: toByteArray(data), BinaryDataFactory, useWorkerFetch: false, verbosity: 0 });
    try {
      const document = await loading.promise;
      const pages: string[] = [];
      for (let number = 1; number <= document.numPages; number++) {
        const { items } = await (await document.getPage(number)).getTextContent();
        pages.push(items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join(""));
      }
      return pages;
    } catch (error) {
      const locked = (error as Error).name === "PasswordException";
      throw new Error(locked ? "it is protected by a password" : `it is damaged, or not a PDF (${messageOf(error)})`);
    } finally {
      await loading.destroy();
    }
  };
};

export default open;
