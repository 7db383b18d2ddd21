import { parseExactly } from "../../document/values";

export const MAX_PROJECT_BYTES = 16 << 20;
export const TOO_LARGE = "the project is larger than the limit of 16 MB";

/** The JSON value in a project file. An error's message completes "It was not opened: …". */
export async function readFile(file: Blob): Promise<unknown> {
  if (file.size > MAX_PROJECT_BYTES) throw new Error(TOO_LARGE);
  if (file.size === 0) throw new Error("it is empty");
  const bytes = await file.arrayBuffer();
  try {
    return parseExactly(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    if (error instanceof SyntaxError) throw new Error(`it is not JSON, or is cut short (${error.message})`);
    if (!(error instanceof TypeError)) throw error;
    throw new Error("it is not text in UTF-8, as a project file must be");
  }
}
