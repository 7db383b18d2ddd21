import { useState } from "preact/hooks";
import { nameOf } from "../../document/document";
import { embedded } from "../../document/embedded";
import { current, documents, readDocument } from "../../document/library";
import { agent, changeAgent, files, project } from "../state/project";
import { changeMemories } from "../state/session";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/exits";
import { FileButton } from "../ui/FileButton";
import { CheckField, ListField, SelectField, toggled } from "../ui/fields";
import { byteSize, counted, moment } from "../ui/format";
import { lazy } from "../ui/lazy";
import { readUpload } from "../ui/uploads";
import { AddPackage } from "./AddPackage";

const FilePreview = lazy(async () => (await import("./FilePreview")).FilePreview);

const save = (path: string, data: Uint8Array) => download(path.split("/").at(-1) ?? path, data.slice());

async function addFiles(uploads: Iterable<File>): Promise<void> {
  const { workspace } = current.value;
  for (const file of [...uploads]) {
    const data = await readUpload(file);
    if (data) await workspace.write(file.name, data);
  }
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
        <FileButton label="Add files" onFiles={addFiles} /> or drop them here. They stay in this browser, for this
        project's tools to read.
      </fieldset>
      <ul class="records">
        {listed.map(([path, data]) => (
          <li key={path}>
            <button type="button" class="link name" onClick={() => setViewed(path)}>
              {path}
            </button>
            <small>{byteSize(data.length)}</small>
            <button type="button" aria-label={`Download ${path}`} onClick={() => save(path, data)}>
              Download
            </button>
            <button
              type="button"
              aria-label={`Delete ${path}`}
              onClick={() => confirm(`Delete ${path}?`) && current.value.workspace.present.set(path, undefined)}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
      {project.value.source?.language === "python" && <AddPackage />}
      <EarlierVersions />
      <CopyFromAnother />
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
          <FilePreview path={viewed} data={viewedData} />
        </Dialog>
      )}
    </>
  );
}

function EarlierVersions() {
  const { workspace } = current.value;
  const versions = workspace.earlierVersions;
  if (versions.length === 0) return null;
  return (
    <fieldset>
      <legend>Replaced or deleted</legend>
      <ul class="records">
        {versions.map((version) => (
          <li key={version.name}>
            <span class="name">{version.path}</span>
            <small>
              {byteSize(version.data.length)}, until {moment(version.time)}
            </small>
            <button type="button" aria-label={`Restore ${version.path}`} onClick={() => workspace.restore(version)}>
              Restore
            </button>
            <button
              type="button"
              aria-label={`Discard this version of ${version.path}`}
              onClick={() => confirm(`Discard this version of ${version.path}?`) && workspace.discard(version)}
            >
              Discard
            </button>
          </li>
        ))}
      </ul>
    </fieldset>
  );
}

function CopyFromAnother() {
  const [into, others] = [current.value, documents.value.filter(({ id }) => id !== current.value.id)];
  const [report, setReport] = useState("");
  async function copy(id: string): Promise<void> {
    const from = await readDocument(id);
    if (!from) return;
    const [files, memories] = [[...from.workspace.present.all], [...from.memories.all]];
    for (const [user, notes] of memories) changeMemories(into, user, [], notes);
    for (const [path, data] of files) await into.workspace.write(path, data);
    setReport(
      `Copied ${counted(files.length, "file")} and ${counted(memories.flatMap(([, notes]) => notes).length, "note")}.`,
    );
  }
  if (others.length === 0 || embedded) return null;
  return (
    <SelectField
      label="Copy another project's files and memories"
      hint={<output>{report}</output>}
      options={[["", "Choose…"], ...others.map((other): [string, string] => [other.id, nameOf(other)])]}
      value=""
      onChange={copy}
    />
  );
}
