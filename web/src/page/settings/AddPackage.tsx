import { useState } from "preact/hooks";
import { current } from "../../document/library";
import { loupe } from "../state/engine";

const INSTALLER = `from loupe.browser.wheels import fetch

async def install(requirement: str) -> str:
    return ", ".join(await fetch(requirement))`;

/**
 * Runs micropip in a sandbox of its own, which sees only the project's wheels. The user's agreement holds
 * for this one fetch, and lets the project's own code reach nothing.
 */
async function fetchPackage(requirement: string): Promise<string> {
  const { workspace } = current.value;
  const { result, error } = await loupe.call(
    { version: 1, source: { language: "python", code: INSTALLER }, agent: { tool_timeout_seconds: 300 } },
    "install",
    { requirement },
    {
      files: Object.fromEntries([...workspace.present.all].filter(([path]) => path.endsWith(".whl"))),
      askOrigin: (origin) => confirm(`Contact ${origin} to fetch ${requirement}?`),
      onFileChange: (path, data) => void workspace.write(path, data),
    },
  );
  if (error) return `Nothing was added. ${error.replace(/ \(line \d+ in install\)$/, "")}`;
  return result ? `Added ${result}.` : `${requirement} is here already.`;
}

export function AddPackage() {
  const [requirement, setRequirement] = useState("");
  const [outcome, setOutcome] = useState("");
  const [isFetching, setFetching] = useState(false);
  async function submit(event: Event) {
    event.preventDefault();
    setFetching(true);
    setOutcome(await fetchPackage(requirement.trim()));
    setFetching(false);
  }
  return (
    <form class="stack" onSubmit={submit}>
      <div class="row">
        <label>
          Python package{" "}
          <input
            value={requirement}
            placeholder="humanize"
            onInput={(event) => setRequirement(event.currentTarget.value)}
          />
        </label>
        <button type="submit" disabled={isFetching || !requirement.trim()}>
          Fetch from the package index
        </button>
      </div>
      <output class="quiet">
        {isFetching ? "Fetching…" : outcome || "A pure-Python wheel among the files can be imported."}
      </output>
    </form>
  );
}
