/**
 * Imports code as a module. It goes by a data: URL, since WebKit reads no Blob in a worker that has no origin.
 * It is given a name, or each line of a stack trace would hold the whole URL.
 */
export function importModule<Module>(code: BufferSource): Promise<Module> {
  const named = `${new TextDecoder().decode(code)}\n//# sourceURL=module.js`;
  return import(`data:text/javascript,${encodeURIComponent(named)}`);
}
