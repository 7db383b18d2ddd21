import { dialog } from "../state/dialog";
import { logDialog } from "../transfer/log";
import { welcomed } from "./state";

export function Welcome() {
  return (
    <section class="welcome" aria-label="Welcome">
      <p>
        <b>A playground for LLM tool calling.</b> Write a function, and watch a model call it.
      </p>
      <div class="row">
        <button type="button" aria-haspopup="dialog" onClick={() => (dialog.value = "paste")}>
          Paste your code
        </button>
        <button type="button" aria-haspopup="dialog" onClick={() => (logDialog.value = {})}>
          Paste a log
        </button>
        <button type="button" aria-haspopup="dialog" onClick={() => (dialog.value = "lessons")}>
          Take a lesson
        </button>
      </div>
      <button type="button" class="plain" aria-label="Hide the welcome" onClick={() => (welcomed.value = undefined)}>
        ✕
      </button>
    </section>
  );
}
