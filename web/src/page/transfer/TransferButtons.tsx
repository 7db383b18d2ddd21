import { useState } from "preact/hooks";
import { lazy } from "../ui/lazy";

const ImportDialog = lazy(async () => (await import("./ImportDialog")).ImportDialog);
const ExportDialog = lazy(async () => (await import("./ExportDialog")).ExportDialog);

export function TransferButtons() {
  const [open, setOpen] = useState<"import" | "export">();
  const close = () => setOpen(undefined);
  return (
    <>
      <button type="button" onClick={() => setOpen("import")}>
        Import
      </button>
      <button type="button" onClick={() => setOpen("export")}>
        Export
      </button>
      {open === "import" && <ImportDialog onClose={close} />}
      {open === "export" && <ExportDialog onClose={close} />}
    </>
  );
}
