// Installs packages with the user's npm, at the versions and checksums of the site's own lock file.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { join } = require("node:path");

const web = join(__dirname, "../..");

/**
 * Returns a folder in whose node_modules the packages are. It appears whole or not at all, however many try at once.
 * @param {string} group Names the folder.
 * @param {string[]} names
 */
function install(group, names) {
  if (names.every((name) => fs.existsSync(join(web, "node_modules", name)))) return web; // in Loupe's own repository
  const folder = join(web, `packages-${group}`);
  if (fs.existsSync(folder)) return folder;

  const { dependencies } = JSON.parse(fs.readFileSync(join(web, "package.json"), "utf8"));
  const draft = fs.mkdtempSync(join(web, "draft-"));
  try {
    const pinned = Object.fromEntries(names.map((name) => [name, dependencies[name]]));
    fs.writeFileSync(join(draft, "package.json"), JSON.stringify({ dependencies: pinned }));
    fs.writeFileSync(join(draft, "package-lock.json"), fs.readFileSync(join(web, "package-lock.json")));
    fs.writeSync(2, `Installing ${names.join(", ")} with npm, once.\n`);
    const flags = "--ignore-scripts --no-audit --no-fund --no-bin-links --no-update-notifier --loglevel=error";
    const { status, stderr } = spawnSync(`npm install ${flags}`, { cwd: draft, shell: true, encoding: "utf8" });
    if (status !== 0)
      throw new Error(`npm could not install ${names.join(", ")}: ${stderr.trim().split("\n").slice(0, 3).join(" ")}`);
    fs.renameSync(draft, folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

module.exports = { install };
