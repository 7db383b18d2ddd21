// Refuses writes, connections and child processes to a script that is only being declared.
//
// It keeps an honest script's top-level code from having effects. It is no sandbox.
import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { callingLine } from "../runner/errors";
import { script } from "../runner/execution";
import { around } from "../runner/frameworks";
import { Task } from "../runner/task";

const WRITING =
  "appendFile chmod chown copyFile cp link mkdir open rename rm rmdir symlink truncate unlink utimes writeFile".split(
    " ",
  );
const STARTING = "exec execFile execFileSync execSync fork spawn spawnSync".split(" ");

export function seal(): void {
  const refuse = (owner: object, methods: string[]) => {
    for (const method of methods) {
      const own = Reflect.get(owner, method);
      around(owner, method, (inner: (...given: unknown[]) => unknown, ...given) => {
        // With no line of the source in the stack, it is the runner that acts, as when it installs a package.
        if (!script.request.stop || !Task.current()?.isScript || isHarmless(method, given) || !callingLine())
          return inner(...given);
        script.misled = true;
        throw new Error(`${method} is refused while the schema is being read, and works in a run`);
      });
      // util.promisify looks for what is kept under a symbol.
      for (const key of Object.getOwnPropertySymbols(own)) Reflect.get(owner, method)[key] = own[key];
    }
  };
  refuse(fs, [...WRITING, ...WRITING.map((method) => `${method}Sync`), "createWriteStream"]);
  refuse(fs.promises, WRITING);
  refuse(childProcess, STARTING);
  refuse(net.Socket.prototype, ["connect"]);
  refuse(net.Server.prototype, ["listen"]);
  syncBuiltinESMExports();
}

function isHarmless(method: string, [path, flags]: unknown[]): boolean {
  if (method.startsWith("mkdir")) return fs.existsSync(String(path));
  if (method.startsWith("open"))
    return typeof flags === "number" ? (flags & 3) === fs.constants.O_RDONLY : !/^[wa]|^r.*\+/.test(String(flags));
  return typeof path === "number"; // a descriptor was judged when it was opened
}
