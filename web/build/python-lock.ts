// Usage: npx tsx build/python-lock.ts
// Writes python/packages.lock anew, with the newest versions that fit together.
import { writeFileSync } from "node:fs";
import { FALLBACK, LOCK, pip, SANDBOX } from "./python-wheels";

const words = (text: string) => text.trim().split(/\s+/);

const WANTED = words(`
  aiohttp beautifulsoup4 httpx jinja2 micropip numpy pydantic[email] python-dateutil python-dotenv pytz pyyaml
  requests rich typing-extensions tzdata
  agno anthropic fastmcp langchain langchain-anthropic langchain-openai langgraph mcp openai openai-agents
  pydantic-ai-slim smolagents
  httpx2-jsfetch`);

/** Dependencies that are of no use without their compiled part. See python/loupe/browser/absent.py. */
const NATIVE = words(
  "cffi cryptography hf-xet joserfc meteorjson ormsgpack pillow regex tiktoken watchfiles zstandard",
);
/** Dependencies that serve only command lines, sockets, or the above. */
const UNUSED = words(`
  agnoctl aiofile caio cyclopts h2 hpack hyperframe prompt-toolkit pycparser pyperclip questionary rich-rst
  shellingham typer annotated-doc wcwidth`);

interface Resolved {
  metadata: { name: string; version: string };
  download_info: { url: string; archive_info: { hashes: { sha256: string } } };
}

async function resolve(...args: string[]): Promise<Resolved[]> {
  const dryRun = ["install", "--dry-run", "--ignore-installed", "--target=unused", "--report=-"];
  return JSON.parse(await pip(...dryRun, ...SANDBOX, ...args)).install;
}

const nameOf = ({ metadata }: Resolved) => metadata.name.toLowerCase().replace(/[_.]/g, "-");
const pinOf = (found: Resolved) => `${nameOf(found)}==${found.metadata.version}`;
const fileOf = ({ download_info }: Resolved) => decodeURIComponent(download_info.url.split("/").at(-1) ?? "");

const lines: string[] = [];
for (let found of await resolve(...FALLBACK, ...WANTED)) {
  if ([...NATIVE, ...UNUSED].includes(nameOf(found))) continue;
  // pip prefers any compiled wheel to a pure one.
  if (fileOf(found).includes("linux")) found = (await resolve("--no-deps", pinOf(found)).catch(() => []))[0] ?? found;
  lines.push(`${pinOf(found)} --hash=sha256:${found.download_info.archive_info.hashes.sha256}  # ${fileOf(found)}`);
}
writeFileSync(LOCK, ["# Written by web/build/python-lock.ts.", ...lines.sort(), ""].join("\n"));
