// A finished experiment, to read before one has one's own. tests/record-experiment.ts measures it anew.
import type { Report } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import type { Standing } from "../../api/methods/experiments";
import { openExample } from "../examples/open";
import { loupe } from "../state/engine";
import { ManualLink } from "../ui/ManualLink";
import recorded from "./example.gen.json" with { type: "json" };
import { ReportView } from "./ReportView";
import type { Results } from "./shown";

const example = recorded.standing as unknown as Required<Standing>;

const SOURCE: Omit<Results, "report"> = {
  standing: async () => example,
  trialAt: (slot) =>
    example.trials.find(
      (kept) => kept.variant === slot.variant && kept.case === slot.case && kept.repeat === slot.repeat,
    ),
};

function openCopy(): Promise<void> {
  const { model: _, ...project } = example.project;
  return openExample({ title: "Eight shop tools", project });
}

export function ExampleResults() {
  const [report, setReport] = useState<Report | string>();
  useEffect(() => void loupe.score(example).catch(messageOf).then(setReport), []);
  return (
    <section class="stack" aria-labelledby="example-title">
      <div class="card stack">
        <div class="row">
          <h3 id="example-title">Do clear names and descriptions help?</h3>
          <span class="badge sample">recorded example</span>
        </div>
        <p>
          A shop's eight tools have names such as <code>get</code> and <code>process</code>. Each of{" "}
          {example.project.experiment?.cases?.length} prompts was asked with the tools as they are, and again with clear
          names and descriptions. Press a number in the matrix to read the replies behind it.
        </p>
        <small>
          These figures are not your project's. They come from {example.trials.length} replies of {recorded.model}, at
          temperature {example.project.agent?.temperature}. The prompts are model-written and model-labelled.
        </small>
        <div class="row">
          <button type="button" onClick={openCopy}>
            Open a copy to run on your model
          </button>
          <ManualLink to="testing">How to test your own tools</ManualLink>
        </div>
      </div>
      {typeof report === "string" && <p class="failure">The example cannot be shown: {report}</p>}
      {typeof report === "object" && <ReportView results={{ ...SOURCE, report }} />}
    </section>
  );
}
