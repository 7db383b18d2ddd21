import { current } from "../../document/library";
import type { SessionRecord } from "../../document/records";

/** Each branch of a session's family as its id and its name, oldest first. */
export function branchesOf(root: string): [id: string, name: string][] {
  const created = ({ fork }: SessionRecord) => fork?.created ?? 0;
  let forks = 0;
  return [...current.value.sessions.all.values()]
    .filter(({ id, fork }) => (fork?.root ?? id) === root)
    .sort((a, b) => created(a) - created(b))
    .map(({ id, fork }) => [id, fork ? `Fork ${++forks}: ${fork.label}` : "Original"]);
}

/** A session goes by its first prompt, and a fork also by its name among the branches. */
export function titleOf({ id, title, fork }: SessionRecord): string {
  const branch = fork && new Map(branchesOf(fork.root)).get(id);
  return `${title || "No prompt"}${branch ? ` (${branch})` : ""}`;
}
