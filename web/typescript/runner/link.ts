// The runner's end of internal/runner/rpc.
import { host } from "./host";

export interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: string;
}

const waiting = new Map<number, (answer: Message) => void>();
let lastID = 0;

export const post = (message: Message) => host.send(JSON.stringify(message));

export async function request<Result>(method: string, params: object): Promise<Result> {
  const id = ++lastID;
  post({ id, method, params });
  const { result, error } = await new Promise<Message>((resolve) => waiting.set(id, resolve));
  if (error) throw new Error(error);
  return result as Result;
}

/** A fault makes the request fail, whatever the answer. */
export function settle(answer: Message, fault?: string): void {
  waiting.get(answer.id ?? 0)?.(fault ? { error: fault } : answer);
  waiting.delete(answer.id ?? 0);
}
