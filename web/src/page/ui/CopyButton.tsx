import { useState } from "preact/hooks";

/** Plain http has no navigator.clipboard, but the copy command works everywhere. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

export function CopyButton({ label, text }: { label: string; text(): string }) {
  const [outcome, setOutcome] = useState("");
  return (
    <>
      <button
        type="button"
        onClick={() => setOutcome(copy(text()) ? "Copied." : "The browser refused to copy.")}
        onBlur={() => setOutcome("")}
      >
        {label}
      </button>
      <output class="quiet">{outcome}</output>
    </>
  );
}
