import "go-wasm-exec";

interface GoRuntime {
  importObject: WebAssembly.Imports;
  exit(code: number): void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** The globals through which wasm_exec.js and wasm/internal/bridge meet JavaScript. */
const scope = globalThis as unknown as {
  Go: new () => GoRuntime;
  goReady(exports: unknown): void;
  fs: {
    writeSync(fd: number, bytes: Uint8Array): number;
    write(fd: number, bytes: Uint8Array, at: number, size: number, position: unknown, done: WriteDone): void;
  };
};
type WriteDone = (error: null, written: number) => void;

export const OUT_OF_MEMORY = "it ran out of memory";

export interface GoListener {
  /** What the program writes to standard output or standard error. */
  print(text: string): void;
  /** The program has ended, which it never does by choice. */
  died(reason: string): void;
}

/** Starts a Go program in this worker, and returns the functions that it serves. */
export async function startGo<Exports>(program: BodyInit | null, listener: GoListener): Promise<Exports> {
  const go = new scope.Go();
  const decoder = new TextDecoder();
  let lastWords = "";
  // The runtime reports its own failures through writeSync; package os uses write.
  scope.fs.writeSync = (_fd, bytes) => {
    if (lastWords.length < 4000) lastWords += decoder.decode(bytes);
    return bytes.length;
  };
  scope.fs.write = (_fd, bytes, _at, _size, _position, done) => {
    listener.print(decoder.decode(bytes, { stream: true }));
    done(null, bytes.length);
  };
  go.exit = (code) => listener.died(causeOfDeath(lastWords || `it exited with code ${code}`));
  addEventListener("error", (event) => {
    event.preventDefault();
    listener.died(causeOfDeath(lastWords || event.message));
  });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    listener.died(causeOfDeath(lastWords || String(event.reason)));
  });

  const response = new Response(program, { headers: { "content-type": "application/wasm" } });
  const { instance } = await WebAssembly.instantiateStreaming(response, go.importObject);
  return new Promise((resolve) => {
    scope.goReady = (exports) => resolve(exports as Exports);
    void go.run(instance);
  });
}

function causeOfDeath(report: string): string {
  if (/call stack|too much recursion|stack overflow/i.test(report)) return "stack overflow: the recursion is too deep";
  if (/out of memory/.test(report)) return OUT_OF_MEMORY;
  const cause = report.trim().split("\n\n")[0] ?? "";
  return cause.startsWith("panic:") ? `a goroutine's ${cause}` : cause;
}
