/**
 * Imports code as a module. It goes by a data: URL, since WebKit refuses a blob: one to a worker with no origin.
 * It is given a name, or each line of a stack trace would hold the whole URL.
 */
export async function importModule<Module>(code: BlobPart): Promise<Module> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([code, "\n//# sourceURL=module.js"], { type: "text/javascript" }));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return import(String(reader.result));
}
