// The wheels of python/packages.lock, which pip fetches from its default index.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { root, web } from "./output";

export const LOCK = join(web, "python/packages.lock");
export const SANDBOX = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"];
/** For a package with no wheel that suits the sandbox. Only the Python in such a wheel is shipped. */
export const FALLBACK = ["--platform=manylinux2014_x86_64", "--platform=manylinux_2_28_x86_64"];

const DOWNLOADS_AT_ONCE = 4;

export async function pip(...args: string[]): Promise<string> {
  // Some versions of pip compare a package's Requires-Python with their own interpreter's.
  const always = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--ignore-requires-python"];
  const { stdout } = await promisify(execFile)("python3", ["-m", "pip", ...args, ...always], { maxBuffer: 1 << 28 });
  return stdout;
}

/** The paths of the locked wheels. Those that the cache lacks are downloaded. */
export async function lockedWheels(): Promise<string[]> {
  const folder = join(root, ".cache/wheels");
  mkdirSync(folder, { recursive: true });
  const pins = [...readFileSync(LOCK, "utf8").matchAll(/^(\S+) --hash=sha256:(\w+) +# (\S+)$/gm)].map(
    ([, requirement = "", hash, file = ""]) => ({ requirement, hash, file, path: join(folder, file) }),
  );
  const isIntact = ({ path, hash }: (typeof pins)[number]) =>
    existsSync(path) && createHash("sha256").update(readFileSync(path)).digest("hex") === hash;

  for (const file of readdirSync(folder)) if (!pins.some((pin) => pin.file === file)) rmSync(join(folder, file));
  const missing = pins.filter((pin) => !isIntact(pin));
  const shares = Array.from({ length: Math.min(DOWNLOADS_AT_ONCE, missing.length) }, (_, share) =>
    missing.filter((_, i) => i % DOWNLOADS_AT_ONCE === share),
  );
  await Promise.all(
    shares.map(async (share, i) => {
      const list = join(folder, `share-${i}.txt`);
      writeFileSync(list, share.map(({ requirement, hash }) => `${requirement} --hash=sha256:${hash}\n`).join(""));
      await pip("download", "--no-deps", `--dest=${folder}`, `--requirement=${list}`, ...SANDBOX, ...FALLBACK);
    }),
  );
  const wrong = missing.find((pin) => !isIntact(pin));
  if (wrong) throw new Error(`pip did not fetch ${wrong.file} as python/packages.lock has it`);
  return pins.map(({ path }) => path);
}
