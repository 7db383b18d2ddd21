import { byteSize } from "../page/ui/format";
import { failure, keepEverything, parts, progress } from "./store";
import { canWorkOffline } from "./tab";

export function OfflinePanel() {
  return (
    <fieldset class="stack">
      <legend>Offline</legend>
      {canWorkOffline ? (
        <Parts />
      ) : (
        <p class="quiet">
          This browser keeps a site for offline use only over https or on localhost, and not always in a private window.
          Everything else works.
        </p>
      )}
    </fieldset>
  );
}

function Parts() {
  const missing = parts.value.filter(({ kept }) => !kept);
  const size = missing.reduce((sum, part) => sum + part.missing, 0);
  const complete = parts.value.length > 0 && missing.length === 0;
  return (
    <>
      <ul class="records">
        {parts.value.map(({ label, size, missing, kept }) => (
          <li key={label}>
            <span class="name">{label}</span>
            {kept && <span class="badge">works offline</span>}
            <small>
              {!kept && missing < size && `${byteSize(size - missing)} kept of `}
              {byteSize(size)}
            </small>
          </li>
        ))}
      </ul>
      {failure.value && (
        <p class="failure" role="alert">
          Not everything could be kept: {failure.value}.
        </p>
      )}
      <div class="row">
        {!complete && (
          <button type="button" onClick={keepEverything}>
            Keep everything offline{size > 0 && ` (${byteSize(size)})`}
          </button>
        )}
        {progress.value && (
          <label class="quiet">
            <progress value={progress.value.loaded} max={progress.value.total} /> {progress.value.label}
          </label>
        )}
        <output class="quiet">{complete && "Everything works offline."}</output>
      </div>
    </>
  );
}
