import { tell } from "../../document/alerts";

const MAX_FILE_BYTES = 50 << 20;

/** Returns the file's bytes, or tells the user why not. */
export async function readUpload(file: File): Promise<Uint8Array | undefined> {
  if (file.size > MAX_FILE_BYTES) {
    tell(`${file.name} is larger than the limit of 50 MB, so it was not added.`);
    return undefined;
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    tell(`${file.name} could not be read. If it is a folder, add the files inside it.`);
    return undefined;
  }
}
