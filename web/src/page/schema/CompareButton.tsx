import { useState } from "preact/hooks";
import { languageNamed } from "../../document/starters";
import { language, mayRun } from "../state/project";
import { lazy } from "../ui/lazy";

const CompareDialog = lazy(async () => (await import("./CompareDialog")).CompareDialog);

export function CompareButton() {
  const [isOpen, setOpen] = useState(false);
  const frameworks = languageNamed(language.value).frameworks?.filter(({ compared }) => compared);
  if (!frameworks?.length || !mayRun.value) return null;
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Compare
      </button>
      {isOpen && (
        <div class="compare">
          <CompareDialog frameworks={frameworks} onClose={() => setOpen(false)} />
        </div>
      )}
    </>
  );
}
