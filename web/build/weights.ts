// Adds the in-page model's weights to dist/. Run it through ./build.sh model.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import {
  FOLDER,
  MANIFEST,
  type Manifest,
  PIECE_SIZE,
  piecePath,
  QUANTISATION,
  REPOSITORY,
} from "../src/api/local/sources";
import { dist, root, web } from "./output";

const cache = join(root, ".cache", "model");
const converted = join(cache, `${basename(REPOSITORY)}-${QUANTISATION}.gguf`);

function convert(): void {
  const run = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd: join(web, "build"), stdio: "inherit" });
  const [environment, unfinished] = [join(cache, "python"), `${converted}.part`];
  const python = join(environment, "bin", "python");
  run("python3", "-m", "venv", "--clear", environment);
  run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "weights-requirements.txt");
  run(python, "weights-convert.py", REPOSITORY, QUANTISATION, unfinished);
  renameSync(unfinished, converted);
}

if (!existsSync(converted)) convert();
const weights = readFileSync(converted);
const sha256 = createHash("sha256").update(weights).digest("hex");
const manifest: Manifest = { version: 1, size: weights.length, sha256, pieceSize: PIECE_SIZE };

rmSync(join(dist, FOLDER), { recursive: true, force: true });
mkdirSync(join(dist, FOLDER));
for (let offset = 0; offset < weights.length; offset += PIECE_SIZE)
  writeFileSync(join(dist, piecePath(manifest, offset)), weights.subarray(offset, offset + PIECE_SIZE));
// The model's repository names its licence and has no copy of it, and pdf.js has the same one.
const apache = readFileSync(join(web, "node_modules/pdfjs-dist/LICENSE"), "utf8");
const notice = `These files are ${REPOSITORY}, by IBM, converted to GGUF and quantised to ${QUANTISATION}.`;
writeFileSync(join(dist, FOLDER, "licence.txt"), `${notice}\n\n${apache}`);
writeFileSync(join(dist, MANIFEST), JSON.stringify(manifest));
console.log(
  `dist/${FOLDER}/ has ${Math.round(weights.length / 2 ** 20)} MB of weights. As one file, they are ${converted}`,
);
