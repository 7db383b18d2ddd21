// Stands for Node's stream/web, which xz-decompress imports whether or not it needs it.
export const { ReadableStream } = globalThis;
