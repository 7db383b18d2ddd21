import type { SentRequest } from "loupe";

export function CopyCurl(_: { request: SentRequest }) {
  return null;
}
