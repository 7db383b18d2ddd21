// Postgres, as PGlite. Its databases are in memory, and each lasts until it is closed.
import { PGlite } from "@electric-sql/pglite";
import type { Library } from "./library-runner";

interface Request {
  /** Any name. A new one starts an empty database. */
  database: string;
  action: "exec" | "query" | "close";
  sql: string;
}

const open: Library<Request> = async ({ server, initdb, data }) => {
  if (!server || !initdb || !data) throw new Error("Postgres was not handed its files");
  const parts = {
    pgliteWasmModule: await WebAssembly.compile(server),
    initdbWasmModule: await WebAssembly.compile(initdb),
    fsBundle: { arrayBuffer: async () => data.slice(0) } as Blob, // WebKit could not read a real one here
  };
  // The first is started here, because loading does not count against a tool's time.
  let spare: PGlite | undefined = await PGlite.create(parts);
  const databases = new Map<string, PGlite>();

  return async ({ database: name, action, sql }) => {
    const database = databases.get(name) ?? spare ?? (await PGlite.create(parts));
    databases.set(name, database);
    spare = undefined;
    switch (action) {
      case "exec":
        return void (await database.exec(sql));
      case "query":
        return (await database.query<string[]>(sql, [], { rowMode: "array" })).rows.map(([text]) => text);
      case "close":
        databases.delete(name);
        return database.close();
    }
  };
};

export default open;
