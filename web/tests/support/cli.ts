import { fileURLToPath } from "node:url";

/** The built command line. */
export const LOUPE = fileURLToPath(new URL("../../../bin/loupe", import.meta.url));
