import type { Run } from "../trace/model";

export function MakeCase(_: { run: Run }) {
  return null;
}
