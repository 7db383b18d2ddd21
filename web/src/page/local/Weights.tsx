import type { DownloadInfo, StoredWeights } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { loupe } from "../state/engine";
import { changeProject } from "../state/project";
import { FileButton } from "../ui/FileButton";
import { CheckField } from "../ui/fields";
import { byteSize, counted } from "../ui/format";
import { LOCAL_MODEL } from "./model";
import {
  asSentence,
  changeWeights,
  chosenID,
  download,
  failure,
  gpuWanted,
  hardware,
  isReady,
  startDownload,
  stored,
  wantGPU,
} from "./state";

const ORIGINS = { site: "this site", publisher: "IBM's page at Hugging Face" };

const choose = (id: string) => changeProject({ model: { ...LOCAL_MODEL, id } });

/** Stays above the panes until the project's model can run. */
export function Banner() {
  if (isReady(chosenID.value) || (!stored.value && !failure.value)) return null;
  return (
    <section class="consent weights" aria-label="Weights">
      <Missing />
      <AddFile />
      <button type="button" onClick={() => changeProject({ model: undefined })}>
        Use the simulated model
      </button>
      <Failure />
    </section>
  );
}

export function LocalModelForm() {
  const { threads, gpu } = hardware.value ?? {};
  return (
    <>
      {stored.value && !isReady(chosenID.value) && (
        <div class="card question weights">
          <Missing />
        </div>
      )}
      <Failure />
      {Boolean(stored.value?.length) && (
        <fieldset class="stored-weights">
          <legend>In this browser</legend>
          {stored.value?.map((weights) => (
            <Stored key={weights.id} {...weights} />
          ))}
        </fieldset>
      )}
      <div class="row">
        <AddFile />
        {chosenID.value !== LOCAL_MODEL.id && !stored.value?.some(({ id }) => id === LOCAL_MODEL.id) && (
          <button type="button" onClick={() => choose(LOCAL_MODEL.id)}>
            Use {LOCAL_MODEL.id}
          </button>
        )}
      </div>
      {"gpu" in navigator && (
        <CheckField label="Use the graphics card, if it is suitable" checked={gpuWanted.value} onChange={wantGPU} />
      )}
      {threads && <small>It runs on {gpu ? "the graphics card" : counted(threads, "thread")}.</small>}
    </>
  );
}

const Failure = () =>
  failure.value ? (
    <p class="failure" role="alert">
      {failure.value}
    </p>
  ) : null;

function Stored({ id, size, received, ready }: StoredWeights) {
  function remove(): void {
    if (id === LOCAL_MODEL.id) download.value?.stop();
    void changeWeights(() => loupe.localModel.remove(id));
  }
  return (
    <div class="row">
      <label>
        <input type="radio" name="weights" checked={id === chosenID.value} onChange={() => choose(id)} /> {id}
      </label>
      <small>{ready ? byteSize(size) : `${byteSize(received)} of ${byteSize(size)}`}</small>
      <button type="button" aria-label={`Delete ${id}`} onClick={remove}>
        Delete
      </button>
    </div>
  );
}

function AddFile() {
  const [busy, setBusy] = useState(false);
  async function add(files: File[]): Promise<void> {
    setBusy(true);
    await changeWeights(async () => {
      for (const file of files) choose(await loupe.localModel.add(file));
    });
    setBusy(false);
  }
  return busy ? <small role="status">Checking the file…</small> : <FileButton label="Add a .gguf file" onFiles={add} />;
}

function Missing() {
  if (chosenID.value === LOCAL_MODEL.id) return <Download />;
  return (
    <>
      <div>
        <b>This project's model is a file that is not in this browser:</b> {chosenID.value}.gguf.
      </div>
      <button type="button" onClick={() => choose(LOCAL_MODEL.id)}>
        Use {LOCAL_MODEL.id} instead
      </button>
    </>
  );
}

function Download() {
  const [info, setInfo] = useState<DownloadInfo | string>();
  const ask = () => loupe.localModel.downloadInfo().then(setInfo, (error) => setInfo(asSentence(error)));
  useEffect(() => void ask(), []);
  if (typeof info !== "object")
    return (
      <>
        <div role="status">{info ?? "Looking for the weights…"}</div>
        {info && (
          <button type="button" onClick={ask}>
            Try again
          </button>
        )}
      </>
    );
  const { id, size, from } = info;
  const kept = stored.value?.find((weights) => weights.id === id && weights.size === size)?.received ?? 0;
  const loaded = download.value?.progress?.loaded ?? kept;
  return (
    <>
      <div>
        <b>
          {id} needs a download of {byteSize(size)}
        </b>{" "}
        from {ORIGINS[from]}. It is kept in this browser, needs up to 1.5 GB of memory, and sends your prompts nowhere.
      </div>
      {(download.value || kept > 0) && (
        <label class="figures">
          <progress value={loaded} max={size} /> {loaded < size ? byteSize(loaded) : "Checking…"}
        </label>
      )}
      <button type="button" class={download.value ? "" : "primary"} onClick={download.value?.stop ?? startDownload}>
        {download.value ? "Stop the download" : kept > 0 ? "Resume the download" : `Download ${byteSize(size)}`}
      </button>
    </>
  );
}
