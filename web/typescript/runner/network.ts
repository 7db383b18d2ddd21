// The fetch that the user's code and the frameworks get. A model client reaches the project's model, and all else the broker.
import { fromByteArray, toByteArray } from "base64-js";
import { script } from "./execution";
import { ask } from "./frameworks";
import { currentTask } from "./task";

/** A protocol.Response. */
interface Brokered {
  status: number;
  header: Record<string, string> | null;
  body: string | null;
  redirected_to?: string;
}

const MODEL_CLIENT = /\bai-sdk\b|\b(OpenAI|Anthropic)\/JS|\bAgents\/JavaScript|\blangchainjs/;
const WITHOUT_BODY = [204, 205, 304];

export function routeFetch(): void {
  const direct = fetch;
  // Clients refuse to start without one.
  for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]) process.env[name] ??= "the-key-stays-with-loupe";
  globalThis.fetch = async (input, init) => {
    const request = new Request(input, init);
    if (/^(data|blob):/.test(request.url)) return direct(request);
    const { pathname } = new URL(request.url);
    // A browser's Request drops this header.
    const isClient = MODEL_CLIENT.test(new Headers(init?.headers ?? request.headers).get("user-agent") ?? "");
    if (isClient && typeof init?.body === "string" && (init.body.includes('"model"') || pathname.includes("/models/")))
      return askModel(/(\/chat)?\/[^/]*$/.exec(pathname)?.[0] ?? "", init.body);
    return script.hold(broker(request));
  };
}

/** It heeds no signal, since a client's timeout must not end a wait for the user's approval. */
async function askModel(route: string, body: string): Promise<Response> {
  try {
    const answer = await ask(route, body);
    return new Response(answer.body, { headers: { "content-type": answer.content_type } });
  } catch (error) {
    return Response.json(
      { error: { type: "invalid_request_error", message: (error as Error).message } },
      { status: 400 },
    );
  }
}

async function broker(request: Request): Promise<Response> {
  const [own, task, { method, url, signal }] = [script, currentTask(), request];
  const failure = new TypeError("fetch failed"); // made here, where the stack has the caller's line
  const body = fromByteArray(new Uint8Array(await request.arrayBuffer()));
  signal.throwIfAborted();
  const answer = await new Promise<Brokered>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    task
      .ask<Brokered>("fetch", { method, url, header: Object.fromEntries(request.headers), body })
      .then(resolve, ({ message }) => {
        own.misled ||= message.includes("while the schema is being read");
        reject(Object.assign(failure, { message: `fetch failed: ${message}` }));
      });
  });
  const content = WITHOUT_BODY.includes(answer.status)
    ? null
    : (toByteArray(answer.body ?? "") as Uint8Array<ArrayBuffer>);
  const response = new Response(content, { status: answer.status, headers: answer.header ?? {} });
  const redirected = Boolean(answer.redirected_to);
  return Object.defineProperties(response, {
    url: { value: answer.redirected_to ?? url },
    redirected: { value: redirected },
  });
}
