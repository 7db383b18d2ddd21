/** It makes no Blob, which WebKit could not read in the sandbox. */
export declare function gunzip(gzipped: BufferSource): Response;
