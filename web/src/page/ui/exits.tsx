// The two ways in which text leaves the browser. Neither lets a key out.
import { useState } from "preact/hooks";
import { keysInText } from "../../document/keys";
import { enteredKeys } from "../../document/secrets";

/** Offers content as a download. The default type is opaque, so that a tool's file can never open as a page of this site. */
export function download(name: string, content: BlobPart, type = "application/octet-stream"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // the browser reads it after the click has returned
}

/** Plain http has no navigator.clipboard, but the copy command works everywhere. */
function copy(text: string): string {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied ? "Copied." : "The browser refused to copy.";
}

interface Props {
  label: string;
  text(): string;
  primary?: boolean;
  /** The text is an encoding of something that has been checked, and could look like a key by chance. */
  encoded?: boolean;
}

function Exit({ label, text, primary, encoded, leave }: Props & { leave(text: string): string }) {
  const [outcome, setOutcome] = useState("");
  const act = (content: string) =>
    !encoded && keysInText(content, enteredKeys()).length > 0
      ? "Stopped: there seems to be a key in it."
      : leave(content);
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : undefined}
        onClick={() => setOutcome(act(text()))}
        onBlur={() => setOutcome("")}
      >
        {label}
      </button>
      <output class="quiet">{outcome}</output>
    </>
  );
}

export function CopyButton(props: Props) {
  return <Exit {...props} leave={copy} />;
}

export function DownloadButton({ name, type, ...props }: Props & { name: string; type: string }) {
  const leave = (text: string) => {
    download(name, text, type);
    return "";
  };
  return <Exit {...props} leave={leave} />;
}
