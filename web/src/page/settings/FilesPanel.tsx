import { useState } from "preact/hooks";
import { agent, changeAgent } from "../state/project";
import { addFiles, files, setFile } from "../state/workspace";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { CheckField, ListField, toggled } from "../ui/fields";
import { byteSize } from "../ui/format";

const PREVIEW_BYTES = 1 << 20;

function download(path: string, data: Uint8Array): void {
  const link = document.createElement("a");
  // An opaque type, so that a file that a tool wrote can never open as a page of this site.
  link.href = URL.createObjectURL(new Blob([data.slice()], { type: "application/octet-stream" }));
  link.download = path.split("/").at(-1) ?? path;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function FilesPanel() {
  const [viewed, setViewed] = useState<string>();
  const knowledge = agent.value.knowledge === undefined ? undefined : [agent.value.knowledge].flat();
  const listed = Object.entries(files.value).sort(([a], [b]) => a.localeCompare(b));
  const viewedData = viewed === undefined ? undefined : files.value[viewed];
  return (
    <>
      <fieldset
        class="drop"
        aria-label="Drop files here"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          void addFiles(event.dataTransfer?.files ?? []);
        }}
      >
        <FileButton label="Add files" onFiles={addFiles} /> or drop them here. They stay in this browser, for tools to
        read.
      </fieldset>
      <ul class="records">
        {listed.map(([path, data]) => (
          <li key={path}>
            <button type="button" class="link name" onClick={() => setViewed(path)}>
              {path}
            </button>
            <small>{byteSize(data.length)}</small>
            <button type="button" aria-label={`Download ${path}`} onClick={() => download(path, data)}>
              Download
            </button>
            <button
              type="button"
              aria-label={`Delete ${path}`}
              onClick={() => confirm(`Delete ${path}?`) && setFile(path, undefined)}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
      <CheckField
        label="Knowledge: offer search_knowledge_base over the files"
        checked={knowledge !== undefined}
        onChange={(on) => changeAgent({ knowledge: on ? ["."] : undefined })}
      />
      {knowledge && (
        <ListField
          label="Search only"
          hint="Files or folders, between commas."
          placeholder="every file"
          value={toggled(knowledge, ".", false)}
          onChange={(paths) => changeAgent({ knowledge: paths?.length ? paths : ["."] })}
        />
      )}
      {viewed !== undefined && viewedData && (
        <Dialog title={viewed} onClose={() => setViewed(undefined)}>
          <Code text={new TextDecoder().decode(viewedData.subarray(0, PREVIEW_BYTES))} plain />
          {viewedData.length > PREVIEW_BYTES && (
            <p class="quiet">This is the first megabyte. Download the file for the rest.</p>
          )}
        </Dialog>
      )}
    </>
  );
}
