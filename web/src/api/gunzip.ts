/** It makes no Blob, which WebKit could not read in the sandbox. */
export function gunzip(gzipped: BufferSource): Response {
  return new Response(new Response(gzipped).body?.pipeThrough(new DecompressionStream("gzip")));
}
