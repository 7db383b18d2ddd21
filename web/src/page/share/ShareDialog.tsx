import type { Project } from "loupe";
import { useEffect, useMemo, useState } from "preact/hooks";
import { project } from "../state/project";
import { allSecrets, parseHeaders } from "../state/secrets";
import { serviceKeys } from "../state/service-keys";
import { session } from "../state/session";
import { embedded } from "../storage/embedded";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { CheckField, Field } from "../ui/fields";
import { byteSize, counted } from "../ui/format";
import { saveFile } from "../ui/save-file";
import { openFile } from "./arrivals";
import { MAX_PROJECT_BYTES } from "./file";
import { findKey } from "./keys";
import { writeLink } from "./link";

const FILE_NAME = "loupe-project.json";

/** Chat and mail programs begin to cut links at about the first length, and browsers to refuse them at the second. */
const LONG_LINK = 2000;
const LONGEST_LINK = 1_000_000;

const PUBLIC_HEADER = /^(accept|content-type|user-agent|(http-)?referer|x-title)$|version$/i;

export function ShareDialog({ onClose }: { onClose(): void }) {
  const [withRun, setWithRun] = useState(false);
  const { events, trace } = session.value;
  trace.watch();
  const recorded = withRun ? events.length : 0;
  const { json, keyAt } = useMemo(() => {
    const shared: Project = { ...project.value, recording: recorded > 0 ? events : undefined };
    return { json: JSON.stringify(shared), keyAt: findKey(shared, enteredKeys()) };
  }, [project.value, events, recorded]);
  const size = useMemo(() => new Blob([json]).size, [json]);

  return (
    <Dialog title="Share" onClose={onClose}>
      {events.length > 0 && (
        <CheckField
          label={`Include this session (${counted(trace.runs.length, "run")}), to be read with no key`}
          checked={withRun}
          onChange={setWithRun}
        />
      )}
      <p class="quiet">
        The source, the settings and the prompt are shared. Keys and workspace files are not included.
        {recorded > 0 &&
          " The session holds its prompts, attachments and memories, and whatever tools read from files."}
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

/** Every key that the visitor has entered. A header's value counts, without a scheme such as Bearer. */
function enteredKeys(): string[] {
  const services = Object.values(serviceKeys.value);
  const headers = [...allSecrets().map(({ headers }) => headers), ...services]
    .flatMap((text) => Object.entries(parseHeaders(text).headers))
    .filter(([name]) => !PUBLIC_HEADER.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic|Token) +/i, ""));
  return [...allSecrets().map(({ apiKey }) => apiKey), ...services, ...headers];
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
        <CopyButton label="Copy link" text={() => link} />
      </fieldset>
    </>
  );
}

function AsFile({ json }: { json: string }) {
  const tags = `<script src="${new URL("embed.js", location.href)}"></script>
<loupe-playground src="${FILE_NAME}"></loupe-playground>`;
  function download(): void {
    const indented = new Blob([JSON.stringify(JSON.parse(json), null, 2), "\n"]);
    saveFile(FILE_NAME, indented.size > MAX_PROJECT_BYTES ? json : indented, "application/json");
  }
  return (
    <>
      <div class="row">
        <button type="button" onClick={download}>
          Download the file
        </button>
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
