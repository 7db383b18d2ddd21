import type { Project } from "loupe";
import { useEffect, useMemo, useState } from "preact/hooks";
import { embedded } from "../../document/embedded";
import { keysIn } from "../../document/keys";
import { enteredKeys } from "../../document/secrets";
import { parseExactly } from "../../document/values";
import { isFetchRecord } from "../../trace/model";
import { project } from "../state/project";
import { session, trace } from "../state/session";
import { Dialog } from "../ui/Dialog";
import { CopyButton, DownloadButton } from "../ui/exits";
import { FileButton } from "../ui/FileButton";
import { CheckField, Field } from "../ui/fields";
import { byteSize, counted } from "../ui/format";
import { openFile } from "./arrivals";
import { MAX_PROJECT_BYTES } from "./file";
import { writeLink } from "./link";

const FILE_NAME = "loupe-project.json";

/** Chat and mail programs begin to cut links at about the first length, and browsers to refuse them at the second. */
const LONG_LINK = 2000;
const LONGEST_LINK = 1_000_000;

export function ShareDialog({ onClose }: { onClose(): void }) {
  const [withRun, setWithRun] = useState(false);
  const { events } = session.value;
  trace.value.watch();
  const recorded = withRun ? events.length : 0;
  const { json, keyAt } = useMemo(() => {
    // What a script fetched for itself is kept for its replay, and is no part of the conversation.
    const shared: Project = {
      ...project.value,
      recording: recorded > 0 ? events.filter((event) => !isFetchRecord(event)) : undefined,
    };
    return { json: JSON.stringify(shared), keyAt: keysIn(shared, enteredKeys())[0]?.place };
  }, [project.value, events, recorded]);
  const size = useMemo(() => new Blob([json]).size, [json]);

  return (
    <Dialog title="Share" help="teaching" onClose={onClose}>
      {events.length > 0 && (
        <CheckField
          label={`Include this session (${counted(trace.value.runs.length, "run")}), to be read with no key`}
          checked={withRun}
          onChange={setWithRun}
        />
      )}
      <p class="quiet">
        The source, the settings and the prompt are shared. Keys and workspace files are not included.
        {recorded > 0 &&
          " Of the session, the reader gets what its trace shows, without the replies to a script's own requests."}
      </p>
      {keyAt ? (
        <p class="failure" role="alert">
          <b>Sharing has stopped:</b> there seems to be a key in {keyAt}.{" "}
          {keyAt === "the recorded run"
            ? "Leave the session out, or start a new one."
            : "Take it out, and enter it under Model or Toolkits instead."}
        </p>
      ) : size > MAX_PROJECT_BYTES ? (
        <p class="failure" role="alert">
          <b>Sharing has stopped:</b> this comes to {byteSize(size)}, and the limit is 16 MB.
        </p>
      ) : (
        <>
          <Link json={json} />
          <AsFile json={json} />
        </>
      )}
      {!embedded && (
        <div class="row opener">
          <FileButton label="Open a file" onFiles={([file]) => file && openFile(file).then(onClose)} />
          <small>or drop one on the page. It opens beside your own work.</small>
        </div>
      )}
    </Dialog>
  );
}

function Link({ json }: { json: string }) {
  const [made, setMade] = useState<{ json: string; link: string }>();
  useEffect(() => {
    let wanted = true;
    const page = new URL(embedded ? "." : location.pathname, location.href);
    void writeLink(json).then((fragment) => wanted && setMade({ json, link: page + fragment }));
    return () => {
      wanted = false;
    };
  }, [json]);

  const link = made?.json === json ? made.link : "";
  const length = `${link.length.toLocaleString("en")} characters`;
  if (link.length > LONGEST_LINK) return <p>A link would have {length}, more than browsers open. Share the file.</p>;
  const advice =
    link.length > LONG_LINK
      ? "Some chat and mail programs cut a link this long; the file is safer."
      : "The project is in the link itself, and no server stores it.";
  return (
    <>
      <Field label="Link" hint={link ? `${length}. ${advice}` : "Making the link…"}>
        {(attributes) => (
          <input {...attributes} class="mono" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        )}
      </Field>
      <fieldset class="row" disabled={!link}>
        <CopyButton encoded label="Copy link" text={() => link} />
      </fieldset>
    </>
  );
}

function AsFile({ json }: { json: string }) {
  const tags = `<script src="${new URL("embed.js", location.href)}"></script>
<loupe-playground src="${FILE_NAME}"></loupe-playground>`;
  function text(): string {
    const indented = `${JSON.stringify(parseExactly(json), null, 2)}\n`;
    return new Blob([indented]).size > MAX_PROJECT_BYTES ? json : indented;
  }
  return (
    <>
      <div class="row">
        <DownloadButton label="Download the file" name={FILE_NAME} type="application/json" text={text} />
        <small>{FILE_NAME}</small>
      </div>
      <details>
        <summary>Embed it in your own page</summary>
        <div class="stack">
          <Field label="Tags" hint="Put the file beside your page, and these in it.">
            {(attributes) => <textarea {...attributes} class="mono" readOnly rows={4} value={tags} />}
          </Field>
          <div class="row">
            <CopyButton label="Copy tags" text={() => tags} />
          </div>
        </div>
      </details>
    </>
  );
}
