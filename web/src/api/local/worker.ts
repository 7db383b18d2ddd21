// The model's worker: it holds the weights and llama.cpp, and serves the calls of messages.ts.
import { complete, countedParts, read, requestOf } from "./completion";
import { likelihoods } from "./likelihoods";
import { answerOn, type Call, type Method, type Methods } from "./messages";
import { page, tell } from "./page";
import { limit, release, tryOut, withModel } from "./runtime";
import { allEntries, forget } from "./store";
import { add, download, downloadInfo } from "./weights";

type Handler<M extends Method> = (
  argument: Methods[M][0],
  signal: AbortSignal,
  report: (progress: Methods[M][2]) => void,
) => Promise<Methods[M][1]>;

/** Reading ahead gives way to any later use of the model. What it has read stays cached. */
let readingAhead = new AbortController();

function stopReadingAhead(): void {
  readingAhead.abort();
  readingAhead = new AbortController();
}

const handlers: { [M in Method]: Handler<M> } = {
  stored: async () => (await allEntries()).map(({ sha256: _, ...weights }) => weights),
  downloadInfo,
  download: async (_, signal, report) => void (await download(signal, report)),
  async add(file) {
    stopReadingAhead();
    return add(file, tryOut);
  },
  async remove(id) {
    stopReadingAhead();
    await forget(id);
    await release(id);
  },
  async limit(most) {
    stopReadingAhead();
    await limit(most);
  },
  async prepare(body, given) {
    stopReadingAhead();
    const [request, signal] = [requestOf(body), AbortSignal.any([given, readingAhead.signal])];
    return withModel(request, given, async (llama) => {
      try {
        await countedParts(llama, await read(llama, request, signal), request);
      } catch (error) {
        if (!signal.aborted) throw error;
      }
      return llama.hardware;
    });
  },
  async likelihoods({ body, at }, signal) {
    const request = requestOf(body);
    return withModel(request, signal, (llama) => likelihoods(llama, request, at, signal));
  },
  async complete(body, signal, report) {
    stopReadingAhead();
    const request = requestOf(body);
    await withModel(request, signal, (llama) =>
      complete(llama, request, signal, (data) => report(`data: ${data}\n\n`)),
    );
  },
};

function serve<M extends Method>({ method, argument }: Call<M>, port: MessagePort): Promise<void> {
  return answerOn<M>(port, ({ signal, onProgress }) => handlers[method](argument, signal, onProgress));
}

void page.then(async (calls) => {
  calls.onmessage = ({ data, ports: [port] }: MessageEvent<Call>) => port && serve(data, port);
  const lock = `loupe model ${Math.random()}`;
  const forEver = () => new Promise(() => tell({ lock }));
  await navigator.locks?.request(lock, forEver).catch(() => {});
  tell({ lock }); // there are no locks here
});
